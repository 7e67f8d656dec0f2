import os

os.environ["FOLDLAB_OFFLINE"] = "1"
# Tests run side by side, one to a core; a thread pool in each would only contend.
for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ.setdefault(name, "1")
