/* For Wine only. Libraries written in Rust take their random numbers from this. */
#include <windows.h>

#include <ntsecapi.h>

BOOL ProcessPrng(BYTE *data, SIZE_T size) { return RtlGenRandom(data, size); }
