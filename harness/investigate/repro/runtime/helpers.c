// The helpers that a repro.c may need. Each starts at a line that names it, and may use those above
// it. A program gets only those whose names it holds.
// helper: same
/* Some drivers pad their names with spaces. */
static int same(const char *found, const char *seen) {
  found += strspn(found, " ");
  if (strncmp(found, seen, strlen(seen))) return 0;
  found += strlen(seen);
  return !found[strspn(found, " ")];
}

// helper: check
static inline void check(cl_int code, const char *call) {
  if (code == CL_SUCCESS) return;
  printf("%s gave error %d\n", call, code);
  leave(API_ERROR);
}

// helper: CHECK
#define CHECK(function, ...) check(function(__VA_ARGS__), #function)

// helper: expect
#define expect(condition, rule) \
  if (!(condition)) printf("line %d: %s\n", __LINE__, rule), leave(WRONG)

// helper: check_build
static inline void check_build(cl_int code, const char *call, cl_program program) {
  if (code != CL_BUILD_PROGRAM_FAILURE && code != CL_COMPILE_PROGRAM_FAILURE &&
      code != CL_LINK_PROGRAM_FAILURE && code != CL_INVALID_BUILD_OPTIONS &&
      code != CL_INVALID_COMPILER_OPTIONS && code != CL_INVALID_LINKER_OPTIONS) {
    check(code, call);
    return;
  }
  size_t size = 0;
  clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
  char *text = calloc(size + 1, 1);
  clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, text, NULL);
  printf("%s gave error %d:\n%s\n", call, code, text);
  leave(BUILD_ERROR);
}

// helper: check_refused
static inline void check_refused(cl_int code) {
  if (code == CL_BUILD_PROGRAM_FAILURE || code == CL_INVALID_BUILD_OPTIONS) return;
  check(code, "clBuildProgram");
  puts("an invalid program was built");
  leave(WRONG);
}

// helper: allocate
/* Returns memory that starts `shift` bytes into a page. Every byte is 0xff. */
static inline unsigned char *allocate(size_t size, size_t shift) {
  void *memory = NULL;
  if (posix_memalign(&memory, 4096, size + shift + 1)) puts("out of memory"), leave(CANNOT_RUN);
  return memset((unsigned char *)memory + shift, 0xff, size);
}

// helper: repeat_bytes
static inline void repeat_bytes(unsigned char *data, size_t size, const void *pattern, size_t length) {
  for (size_t i = 0; i < size; ++i) data[i] = ((const unsigned char *)pattern)[i % length];
}

// helper: file_bytes
static inline unsigned char *file_bytes(const char *name, size_t size) {
  unsigned char *data = allocate(size, 0);
  FILE *file = fopen(name, "rb");
  if (!file || fread(data, 1, size, file) != size)
    printf("%s must be in the current folder\n", name), leave(CANNOT_RUN);
  fclose(file);
  return data;
}

// helper: rows
/* Memory in rows of `width` bytes, `height` to a slice. Places in it count no padding. */
struct rows {
  unsigned char *start;
  size_t width, height, row_pitch, slice_pitch;
};

static inline unsigned char *byte_in(struct rows in, size_t place) {
  const size_t row = place / in.width;
  return in.start + row / in.height * in.slice_pitch + row % in.height * in.row_pitch + place % in.width;
}

// helper: copy_to_rows
static inline void copy_to_rows(struct rows to, size_t place, const void *from, size_t size) {
  for (size_t i = 0; i < size; ++i) *byte_in(to, place + i) = ((const unsigned char *)from)[i];
}

// helper: copy_from_rows
static inline unsigned char *copy_from_rows(struct rows from, size_t size) {
  unsigned char *copy = allocate(size, 0);
  for (size_t i = 0; i < size; ++i) copy[i] = *byte_in(from, i);
  return copy;
}

// helper: only_rows_changed
/* Whether the bytes from `start` on that lie before and between the rows are as allocate() left them. */
static inline int only_rows_changed(const unsigned char *start, struct rows changed, size_t size) {
  for (size_t i = 0; i < size; start = byte_in(changed, i++) + 1) {
    while (start < byte_in(changed, i)) {
      if (*start++ != 0xff) return 0;
    }
  }
  return 1;
}

// helper: expect_bytes
/* Unless `known` is null, it has a 0 for each byte that may hold anything. */
static inline void compare_bytes(int line, const unsigned char *got, size_t size, const void *expected, const void *known) {
  const unsigned char *want = expected;
  for (size_t i = 0; i < size; ++i) {
    if (got[i] == want[i] || (known && !((const char *)known)[i])) continue;
    printf("line %d: byte %zu is 0x%02x, and should be 0x%02x\n", line, i, got[i], want[i]);
    leave(WRONG);
  }
}

#define expect_bytes(...) compare_bytes(__LINE__, __VA_ARGS__)

// helper: binary_of
struct binary {
  size_t size;
  unsigned char *bytes;
};

static inline struct binary binary_of(cl_program program) {
  struct binary found = {0, NULL};
  CHECK(clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES, sizeof found.size, &found.size, NULL);
  found.bytes = allocate(found.size, 0);
  CHECK(clGetProgramInfo, program, CL_PROGRAM_BINARIES, sizeof found.bytes, &found.bytes, NULL);
  return found;
}

// helper: extension_function
static inline void *extension_function(const char *name) {
  void *function = clGetExtensionFunctionAddressForPlatform(platform, name);
  if (!function) printf("this driver has no %s\n", name), leave(CANNOT_RUN);
  return function;
}

// helper: commands_take_properties
/* Revision 0.9.5 of cl_khr_command_buffer gave each of its commands a list of properties. */
static inline int commands_take_properties(void) {
  static cl_name_version found[512];
  clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS_WITH_VERSION, sizeof found, found, NULL);
  for (int i = 0; i < 512; ++i) {
    if (!strcmp(found[i].name, "cl_khr_command_buffer")) return found[i].version >= CL_MAKE_VERSION(0, 9, 5);
  }
  return 0;
}

// helper: has_run
/* Waits up to five seconds for a callback. */
static inline int has_run(const int *runs) {
  for (int i = 0; i < 5000 && !__atomic_load_n(runs, __ATOMIC_SEQ_CST); ++i) usleep(1000);
  return __atomic_load_n(runs, __ATOMIC_SEQ_CST) != 0;
}

// helper: require
/* Ends the program, and blames nobody, if a driver lacks something that it need not have. */
static inline void require(cl_int code, const char *call) {
  if (code != CL_SUCCESS) printf("%s gave error %d, as it may\n", call, code), leave(CANNOT_RUN);
}

// helper: create_sub_devices
/* Makes every part, of which another device has more, and gives the first `wanted`. */
static inline cl_int create_sub_devices(cl_device_id whole, const cl_device_partition_property *properties,
                                        cl_uint wanted, cl_device_id *parts, cl_uint *made) {
  static cl_device_id all[4096];
  cl_uint count = 0;
  clGetDeviceInfo(whole, CL_DEVICE_PARTITION_MAX_SUB_DEVICES, sizeof count, &count, NULL);
  if (count == 0) return CL_INVALID_VALUE;
  const cl_int code = clCreateSubDevices(whole, properties, 4096, all, &count);
  if (code != CL_SUCCESS) return code;
  if (count > wanted) count = wanted;
  memcpy(parts, all, count * sizeof *parts);
  if (made) *made = count;
  return code;
}

// helper: last_setter
/* The number of the last call that has begun to set a user event for which another thread waits. */
static _Atomic int last_setter;

// helper: step
#include <pthread.h>

/* Waits until every step with a lower number is done, so that the threads keep the recorded order. */
static inline void step(int number) {
  static int done;
  while (__atomic_load_n(&done, __ATOMIC_SEQ_CST) != number) usleep(100);
  __atomic_store_n(&done, number + 1, __ATOMIC_SEQ_CST);
}

// helper: GUARD
/* A buffer lies between two zones of this many bytes, which no kernel may write. */
enum { GUARD = 16384 };

// helper: fill_guards
static inline void fill_guards(unsigned char *data, size_t size) {
  memset(data - GUARD, 0xfd, GUARD);
  memset(data + size, 0xfd, GUARD);
}

// helper: check_guards
static inline void check_guards(const char *name, const unsigned char *data, size_t size) {
  for (size_t i = 0; i < GUARD; ++i) {
    const unsigned char before = (data - GUARD)[i];
    if (before == 0xfd && data[size + i] == 0xfd) continue;
    printf("%s: a write %s\n", name, before != 0xfd ? "before its start" : "past its end");
    wrong = 1;
    break;
  }
}

// helper: cl_half_to_float cl_half_from_double
#include <CL/cl_half.h>

// helper: to_half
static inline cl_half to_half(double number) { return cl_half_from_double(number, CL_HALF_RTE); }

// helper: EXPECT_REAL
static inline void expect_real(const char *name, size_t index, const unsigned char *bytes, size_t width,
                               double got, double want, double tolerance) {
  const double error = got > want ? got - want : want - got;
  int written = 0;
  for (size_t i = 0; i < width; ++i) written |= bytes[index * width + i] != 0xff;
  if (isnan(want) ? isnan(got) && written : got == want || (isfinite(error) && error <= tolerance))
    return;
  printf("%s[%zu]: got %.17g, expected %.17g within %g\n", name, index, got, want, tolerance);
  wrong = 1;
}

#define EXPECT_REAL(name, data, type, convert, index, want, tolerance) \
  expect_real(name, index, data, sizeof(type), convert(((type *)(data))[index]), want, tolerance)

// helper: EXPECT_INTEGER
/* `wide` is long long or unsigned long long, and `format` prints one. */
#define EXPECT_INTEGER(name, data, type, wide, format, index, want, tolerance)                 \
  do {                                                                                         \
    const wide a = ((type *)(data))[index], b = (type)(want);                                  \
    if ((a > b ? (cl_ulong)a - (cl_ulong)b : (cl_ulong)b - (cl_ulong)a) <= (tolerance)) break; \
    printf("%s[%zu]: got " format ", expected " format "\n", name, (size_t)(index), a, b);     \
    wrong = 1;                                                                                 \
  } while (0)

// helper: random_bits
/* SplitMix64's output for a counter. */
static inline cl_ulong random_bits(cl_ulong seed, cl_ulong index) {
  cl_ulong z = seed * 0xd1342543de82ef95U + (index + 1) * 0x9e3779b97f4a7c15U;
  z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9U;
  z = (z ^ (z >> 27)) * 0x94d049bb133111ebU;
  return z ^ (z >> 31);
}

// helper: SET_RANDOM
static inline double random_number(cl_ulong seed, cl_ulong index, double low, double high) {
  /* Volatile, since a fused multiply-add would give other bits. */
  volatile double scaled = (high - low) * ((double)(random_bits(seed, index) >> 11) * 0x1p-53);
  return low + scaled;
}

#define SET_RANDOM(data, size, type, convert, seed, low, high) \
  for (size_t i = 0; i < (size) / sizeof(type); ++i)           \
  ((type *)(data))[i] = convert(random_number(seed, i, low, high))

// helper: rounded_down
static inline double rounded_down(double number) {
  if (number >= 0) return number;
  return (double)(cl_long)number - ((double)(cl_long)number > number);
}

// helper: SET_LOW_BITS
/* A double leaves these bits of a 64-bit integer zero. */
#define SET_LOW_BITS(data, size, seed) \
  for (size_t i = 0; i < (size) / 8; ++i) ((cl_ulong *)(data))[i] |= random_bits(seed, i) & 0x7ff

// helper: add_svm_block
/* Pointers in the data were recorded at other addresses, and are moved to and from this run's. */
static struct {
  cl_ulong address[2]; /* then, and now */
  size_t size;
} svm_blocks[1024];
static size_t svm_block_count;

static inline void add_svm_block(cl_ulong recorded_address, void *address, size_t size) {
  svm_blocks[svm_block_count].address[0] = recorded_address;
  svm_blocks[svm_block_count].address[1] = (size_t)address;
  svm_blocks[svm_block_count++].size = size;
}

// helper: move_pointers
static inline void *move_pointers(void *data, size_t size, int to_this_run) {
  for (size_t at = 0; at + 8 <= size; at += 8) {
    cl_ulong word, nearest = -1;
    memcpy(&word, (char *)data + at, 8);
    for (size_t i = 0; i < svm_block_count; ++i) {
      const cl_ulong *address = svm_blocks[i].address;
      const cl_ulong offset = word - address[!to_this_run], moved = address[to_this_run] + offset;
      if (offset > svm_blocks[i].size || offset >= nearest) continue;
      nearest = offset, memcpy((char *)data + at, &moved, 8);
    }
  }
  return data;
}

// helper: start_capture
/* What kernels print goes to a file, and is shown after the check. */
static FILE *printed;
static int own_stdout;

static void start_capture(void) {
  printed = tmpfile();
  own_stdout = dup(1);
  if (!printed || dup2(fileno(printed), 1) < 0) perror("tmpfile"), leave(CANNOT_RUN);
}

static void end_capture(void) {
  dup2(own_stdout, 1);
  close(own_stdout);
  rewind(printed);
  for (int letter; (letter = getc(printed)) != EOF;) putchar(letter);
}

static void expect_line(const char *expected, int times) {
  char *line = NULL;
  size_t room = 0;
  rewind(printed);
  while (getline(&line, &room, printed) > 0) {
    line[strcspn(line, "\r\n")] = 0;
    times -= same(line, expected);
  }
  free(line);
  if (times > 0) printf("missing line: %s\n", expected), wrong = 1;
}
