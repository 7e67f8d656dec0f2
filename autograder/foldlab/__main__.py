"""`python -m foldlab`, for an environment that is not activated."""

from foldlab.cli import main

if __name__ == "__main__":
    main()
