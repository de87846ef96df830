// A little of everything that C programs do. `seed` keeps the optimiser from working it all out.
#include <complex.h>
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define APART __attribute__((noinline))
volatile int seed = 7;

struct pair { float x, y; };
struct mixed { double d; int i; };
struct triple { float a, b, c; };
struct odd { char bytes[19]; };
struct large { long a[5]; };
struct __attribute__((packed)) tight { char c; int i; short s; };
struct fields { unsigned a : 3; int b : 11; unsigned long c : 40; };
APART struct pair swap(struct pair p) { return (struct pair){p.y, p.x}; }
APART struct mixed mix(struct mixed m, signed char c, unsigned short u) { return (struct mixed){m.d * c, m.i + u}; }
APART struct triple turn(struct triple t) { return (struct triple){t.b, t.c, t.a}; }
APART struct odd shift(struct odd o) { for (int i = 0; i < 19; i++) o.bytes[i] += i; return o; }
APART struct large twice(struct large l, int n) { l.a[n] *= 2; return l; }
APART double many(int a, double b, long c, float d, int e, int f, int g, int h, int i, __int128 j, double k) {
  return a + b + c + d + e + f + g + h + i + (double)j + k;
}

static void structs(void) {
  struct pair p = swap((struct pair){seed, 2.5f});
  struct mixed m = mix((struct mixed){1.5, seed}, -seed, 65535);
  struct triple t = turn((struct triple){1, seed, 3});
  struct odd o = shift((struct odd){"abcdefghijklmnopqr"});
  struct large l = {{1, 2, 3, 4, 5}}, doubled = twice(l, seed - 4);
  volatile struct tight tight = {1, seed, -3};
  struct fields f = {seed, -seed, (unsigned long)seed << 35};
  f.a += 3, f.b *= 100, f.c += f.b;
  ldiv_t d = ldiv(-100, seed);
  printf("%g %g %g %d %g %d %ld %ld %d\n", p.x, p.y, m.d, m.i, t.a, o.bytes[18], l.a[3], doubled.a[3], tight.i + tight.s);
  printf("%u %d %lu %ld %ld %g\n", f.a, f.b, (unsigned long)f.c, d.quot, d.rem, many(1, 2, 3, 4, 5, 6, 7, 8, 9, (__int128)seed << 70, 1e21));
}

static void integers(void) {
  unsigned x = seed * 0x01234567u;
  uint64_t y = x * 0x9e3779b97f4a7c15u;
  __int128 wide = (__int128)(int64_t)y * y;
  _BitInt(37) odd = y;
  unsigned _BitInt(100) long_odd = wide;
  long product;
  __int128 wide_product;
  printf("%d %d %d %x %lx %x\n", __builtin_clz(x), __builtin_ctzl(y << 9), __builtin_popcountl(y), __builtin_bswap32(x),
         __builtin_bitreverse64(y), x << seed | x >> (32 - seed));
  printf("%ld %ld %g %ld\n", (long)(wide / seed >> 40), (long)(wide % 1000003), (double)wide, (long)((__int128)(seed * 1e30) >> 60));
  printf("%ld %ld %lu\n", (long)(odd / -seed), (long)(odd >> seed), (unsigned long)(long_odd * long_odd >> 50));
  printf("%d %d %d\n", __builtin_mul_overflow((long)y, seed, &product), __builtin_mul_overflow(wide, (__int128)seed, &wide_product),
         __builtin_sub_overflow(x, x + 1, &x));
  printf("%d %u %d\n", __builtin_elementwise_add_sat((int)x, -2147483647 - seed / 7), __builtin_elementwise_sub_sat(3u, x), abs(-seed));
}

static void floats(void) {
  double x = seed / 3.0;
  float f = x;
  int exponent;
  double whole;
  double complex z = (x + 2 * I) * (1 - x * I) / (seed + I);
  _Float16 h = f;
  printf("%.9f %.9f %.6f %.9f %.9f %g %g\n", sqrt(x), pow(x, 2.5), sinf(f), exp(x), log10(x), fmod(x * 9, 4), fma(x, 3, -7));
  printf("%g %g %g %g %g %ld %g %g\n", floor(-x), ceil(x), round(x), trunc(-x), rint(x), lround(x * 3), fmin(x, NAN), copysign(x, -0.0));
  printf("%g %g %g ", frexp(x, &exponent), modf(x, &whole), ldexp(x, seed));
  printf("%d %g %d %d %d\n", exponent, whole, isnan(x), isinf(x / (seed - 7)), fpclassify(x * 1e-310) == FP_SUBNORMAL);
  printf("%.6f %.6f %g %lu %g\n", creal(z), cimag(z), (double)(_Float16)(h * h), (unsigned long)(x * 7e18), (double)(-1ul / seed));
}

typedef int ints __attribute__((vector_size(16)));
typedef double doubles __attribute__((vector_size(16)));
APART ints reverse(ints v) { return __builtin_shufflevector(v, v, 3, 2, 1, 0); }
APART void loops(int n, int *restrict to, const int *restrict from, const unsigned char *bytes, float *scaled) {
  for (int i = 0; i < n; i++) if (from[i] & 1) to[i] = from[i] * 3;
  for (int i = 0; i < n; i++) to[i] += from[bytes[i] % 64];
  for (int i = 0; i < n; i++) scaled[i] = bytes[i] * 0.5f + (to[i] > 50 ? 1 : -1);
}

static void vectors(void) {
  int from[100], to[100] = {0}, sum = 0, greatest = 0, count = 0;
  unsigned char bytes[100];
  float scaled[100];
  for (int i = 0; i < 100; i++) from[i] = i * seed % 31, bytes[i] = i * i;
  loops(93 + seed, to, from, bytes, scaled);
  for (int i = 0; i < 100; i++) sum += to[i], greatest = to[i] > greatest ? to[i] : greatest, count += bytes[i] > 99;
  ints v = reverse((ints){1, 2, seed, 4}) * 3 >> 1, less = v < 4;
  doubles d = (doubles){seed, 2} / 4;
  v[seed & 3] = 9;
  printf("%d %d %d %g %d %d %d %g\n", sum, greatest, count, scaled[77], v[seed - 6], v[3], less[2], d[0]);
}

static jmp_buf escape;
APART static void descend(int depth) { if (depth == 0) longjmp(escape, 5); descend(depth - 1); puts("never"); }
APART static const char *name(int n) {
  switch (n) { case 0: return "zero"; case 1: return "one"; case 2: return "two"; case 3: return "three"; default: return "many"; }
}
APART static int sparse(long n) {
  switch (n) { case -5: return 1; case -4: return seed; case 1l << 40: return 3; case 3000000000: return 4; default: return 0; }
}
APART static int narrow(signed char c, int i) {
  switch (c) { case -128: i++; case -1: i *= 2; case -2: i += seed; case 127: return i; }
  switch (i) { case -1: return seed; case -2: return seed * 2; case -3: return seed * 5; case -2147483647 - 1: return 9; }
  return 0;
}
static int interpret(const char *code) {
  static void *labels[] = {&&add, &&twice, &&end};
  int value = seed;
  goto *labels[*code++];
add: value += 3; goto *labels[*code++];
twice: value *= 2; goto *labels[*code++];
end: return value;
}

static void control(void) {
  int kept = seed * 11, total = 0;
  volatile int tries = 0;
  switch (setjmp(escape)) { case 0: tries++; printf("%d ", kept * 3 + seed); descend(seed); case 5: printf("%d %d\n", kept, tries); }
  for (int round = 0; round < 20000; round++) {
    int sized[seed * 1000 + round % 3];
    sized[round % 7000] = round;
    __asm__ volatile("" : : "r"(sized) : "memory");
    total += sized[round % 7000];
  }
  _Alignas(64) char aligned[3];
  char *dynamic = __builtin_alloca(seed);
  __asm__("" : "+r"(dynamic));
  strcpy(dynamic, "stack");
  printf("%s %s %d %d %d %d %d %s\n", name(seed - 5), name(seed), sparse(3 - seed), sparse(1l << (33 + seed)), interpret("\0\1\1\0\2"),
         total, (int)((uintptr_t)aligned * seed % 64), dynamic);
  printf("%d %d %d %d\n", narrow(-121 - seed, 4), narrow(6 - seed, 4), narrow(seed, 4 - seed), narrow(0, (1u << 31) + seed - 7));
}

static _Thread_local int own = 3;
static atomic_long counter;
static _Atomic float sum;
static void *work(void *argument) {
  for (int i = 0; i < 1000; i++) counter++, sum += 0.5f, own++;
  return (void *)(long)own;
}

static int primes[] = {2, 3, 5, 7}, *third = &primes[2], *before = primes - 1;
static struct link { struct link *next; int (*convert)(int); } ring = {&ring, toupper};
extern int other_name[4] __attribute__((alias("primes")));
extern int absent(void) __attribute__((weak));
static int order(const void *a, const void *b) { return *(const int *)b - *(const int *)a; }

static void linking(void) {
  pthread_t threads[3];
  void *result;
  long expected = 3000;
  for (int i = 0; i < 3; i++) pthread_create(&threads[i], NULL, work, NULL);
  for (int i = 0; i < 3; i++) pthread_join(threads[i], &result);
  printf("%d %ld %g %d ", own, (long)result, (double)sum, atomic_compare_exchange_strong(&counter, &expected, 1));
  qsort(primes, 4, sizeof *primes, order);
  errno = 0;
  strtol("99999999999999999999", NULL, 10);
  printf("%d %d %d %c %d %d\n", *third, before[seed - 6], other_name[seed - 6], ring.next->convert('a' + seed), absent == NULL, errno == ERANGE);
}

static void farewell(void) { puts("atexit"); }
__attribute__((constructor(200))) static void second(void) { puts("second"); }
__attribute__((constructor(101))) static void first(void) { puts("first"); }
__attribute__((destructor)) static void last(void) { puts("destructor"); }

int main(int count, char **arguments) {
  atexit(farewell);
  fprintf(stdout, "%d %d\n", count, arguments[count] == NULL);
  structs(), integers(), floats(), vectors(), control(), linking();
  return 0;
}
