// What the rewriter's probes call. The worker defines these functions; each takes the first goal of a site.
// These declarations go, without their comments, in front of preprocessed code.

// A function was entered, or a loop with no condition turned. Returns 1.
int assay_step(unsigned goal);

// A value was used as a condition. Returns whether it is not zero.
int assay_test(unsigned goal, unsigned long value);

// Two values were compared. Returns `result`.
int assay_compare(unsigned goal, int result, unsigned long left, unsigned long right);
int assay_compare_reals(unsigned goal, int result, double left, double right);

// A switch is about to choose. Returns `value`.
unsigned long assay_switch(unsigned goal, unsigned long value);
