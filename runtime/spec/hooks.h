// What rewritten sources call: stubs and probes. These declarations go in front of preprocessed C or C++.

// Counts a call, and gives the body of the stub that is in force, if any. `real` is what REAL will call.
ASSAY_LINKAGE void (*assay_enter(int stub, void (*real)(void)))(void);
// The same, but gives `real` when no body is in force.
ASSAY_LINKAGE void (*assay_pick(int stub, void (*real)(void)))(void);
// With `bypasses`, the next entry to the function on this thread runs its own code.
ASSAY_LINKAGE void (*assay_real(int stub, int bypasses))(void);
ASSAY_LINKAGE void assay_missing(const char* name) __attribute__((noreturn));

ASSAY_LINKAGE int assay_step(unsigned goal);
ASSAY_LINKAGE int assay_test(unsigned goal, unsigned long value);
// The bounds of each case follow, as pairs of long.
ASSAY_LINKAGE unsigned long assay_choose(unsigned goal, unsigned long value, int cases, ...);
