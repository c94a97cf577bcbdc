// The harness for each of the hard functions, chosen by -DHARD_<file>.
#include "harness.h"

int advisory(int, int, int, int, int, int, int, int, int, int, int, int);
int reconcile(int, int, int);
int dispatch(const char*, const char*, int);
int check_date(int, int, int, int, int, int);
int regulate(double, double, float);
int parse_frame(const uint8_t*, size_t);
int charger_step(void*, const void*);
int classify(int, int, int);

void exercise(Bytes bytes) {
#if defined HARD_frame
    parse_frame(bytes.data, bytes.size);
#elif defined HARD_cmdtable
    int value = 0;
    take(&bytes, &value, sizeof value);
    char* command = take_text(&bytes);
    char* argument = take_text(&bytes);
    dispatch(command, argument, value);
    free(command);
    free(argument);
#elif defined HARD_floatwin
    struct {
        double temperature, pressure;
        float flow;
    } in;
    take(&bytes, &in, sizeof in);
    regulate(in.temperature, in.pressure, in.flow);
#else
    int n[12];
    take(&bytes, n, sizeof n);
#if defined HARD_advisory
    advisory(n[0], n[1], n[2], n[3], n[4], n[5], n[6], n[7], n[8], n[9], n[10], n[11]);
#elif defined HARD_arith
    reconcile(n[0], n[1], n[2]);
#elif defined HARD_date
    check_date(n[0], n[1], n[2], n[3], n[4], n[5]);
#elif defined HARD_fsm
    charger_step(n, n + 6);
#else
    classify(n[0], n[1], n[2]);
#endif
#endif
}
