"""Lab 04: is A better than B?"""

from foldlab.ticks.labs.significance.findings import SIGNIFICANCE_FINDINGS
from foldlab.ticks.labs.significance.many import HOLM
from foldlab.ticks.labs.significance.permutation import PAIRED_PERMUTATION_TEST
from foldlab.ticks.labs.significance.power import MCNEMAR_POWER
from foldlab.ticks.labs.significance.result import SIGNIFICANCE_RESULT
from foldlab.ticks.labs.significance.sign import MCNEMAR_TEST, SIGN_TEST
from foldlab.ticks.labs.significance.t_test import CORRECTED_T_TEST

TICKS = (
    MCNEMAR_TEST,
    SIGN_TEST,
    PAIRED_PERMUTATION_TEST,
    CORRECTED_T_TEST,
    SIGNIFICANCE_RESULT,
    HOLM,
    SIGNIFICANCE_FINDINGS,
    MCNEMAR_POWER,
)
