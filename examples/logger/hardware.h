// The board's own functions. There is no code for them on a PC.
#pragma once

// The reading of an analogue input in millivolts, or -1 if the converter does not answer.
int adc_read(int channel);
void alarm_set(int is_on);
