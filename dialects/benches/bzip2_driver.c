// Compresses and restores 8 MB with bzip2. With IDLE in the environment, it ends at once.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bzlib.h"

enum { SIZE = 8 << 20 };
static char text[SIZE], packed[SIZE], restored[SIZE];

void bz_internal_error(int code) { exit(code); }

int main(void) {
  if (getenv("IDLE")) return 0;
  // Words from a list of 4,096, so that it is about as repetitive as prose.
  unsigned state = 1, packed_size = SIZE, restored_size = SIZE;
  for (int at = 0; at < SIZE; text[at++] = ' ') {
    state = state * 1664525 + 1013904223;
    for (unsigned word = (state >> 20) * 2654435761u; word > 40 && at < SIZE - 1; word /= 26) text[at++] = 'a' + word % 26;
  }
  if (BZ2_bzBuffToBuffCompress(packed, &packed_size, text, SIZE, 9, 0, 0)) return 1;
  if (BZ2_bzBuffToBuffDecompress(restored, &restored_size, packed, packed_size, 0, 0)) return 2;
  return memcmp(text, restored, SIZE) != 0;
}
