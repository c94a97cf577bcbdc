// Runs the tests of a generated suite in Check's fork mode.
#include <check.h>
#include <stdlib.h>

void add_tests(TCase* cases);

int main(void) {
    Suite* suite = suite_create("combine");
    TCase* cases = tcase_create("combine");
    add_tests(cases);
    suite_add_tcase(suite, cases);
    SRunner* runner = srunner_create(suite);
    srunner_set_fork_status(runner, CK_FORK);
    srunner_run_all(runner, CK_MINIMAL);
    return srunner_ntests_failed(runner) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
