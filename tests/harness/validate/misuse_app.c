/* Mistakes in host code, each with a valid twin.
   Usage: misuse-app bad|good NAME...   Each case prints the line that its mistake is about. */

#undef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define HERE fprintf(stderr, "\nmistake %s %d\n", __func__, __LINE__),
#define NO_EVENTS 0, NULL, NULL
enum { N = 256, BYTES = N * 4 };

static int bad;
static cl_device_id device;
static cl_context context;
static cl_command_queue first, second, unordered;
static int data[N], other_data[N];
static const int one = 1;
static const size_t zero[3];
static volatile int sink;

static const char* source =
    "int doubled(global int* from, int i) { return 2 * from[i]; }\n"
    "kernel void paint(global int* to, int start, int step) {\n"
    "  to[start + step * get_global_id(0)] = 1;\n"
    "}\n"
    "kernel void twice(global int* from, global int* to) {\n"
    "  to[get_global_id(0)] = doubled(from, get_global_id(0));\n"
    "}\n"
    "kernel void scatter(global int* places, global int* to) { to[places[get_global_id(0)]] = 1; "
    "}\n"
    "kernel void slow(global uint* to, int turns) {\n"
    "  uint x = 1;\n"
    "  for (int i = 0; i < turns; ++i) x = x * 1664525u + 1013904223u;\n"
    "  to[0] = x | 1;\n"
    "}\n";

static cl_kernel kernel(const char* name) {
  static cl_program program;
  if (program == NULL) {
    program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 0, NULL, "-cl-kernel-arg-info", NULL, NULL);
  }
  return clCreateKernel(program, name, NULL);
}

static cl_kernel with_buffers(const char* name, cl_mem from, cl_mem to) {
  cl_kernel made = kernel(name);
  clSetKernelArg(made, 0, sizeof from, &from);
  clSetKernelArg(made, 1, sizeof to, &to);
  return made;
}

static cl_kernel painter(cl_mem to, int start, int step) {
  cl_kernel made = kernel("paint");
  clSetKernelArg(made, 0, sizeof to, &to);
  clSetKernelArg(made, 1, sizeof start, &start);
  clSetKernelArg(made, 2, sizeof step, &step);
  return made;
}

static cl_mem buffer_of(int* values) {
  return clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, BYTES, values, NULL);
}
static cl_mem buffer(void) { return buffer_of(data); }

static cl_mem part(cl_mem whole, size_t origin, size_t size) {
  const cl_buffer_region region = {origin, size};
  return clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
}

static cl_mem image(cl_mem over) {
  const cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
  const cl_image_desc line = {
      .image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER, .image_width = N, .buffer = over};
  const cl_image_desc square = {
      .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 16, .image_height = 16};
  return clCreateImage(context, 0, &format, over != NULL ? &line : &square, NULL, NULL);
}

/* These are macros, so that each case has call sites of its own. */
#define LAUNCH(queue, kernel, items) \
  clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){items}, NULL, NO_EVENTS)
#define FILL(queue, memory, bytes, event) \
  clEnqueueFillBuffer(queue, memory, &one, 4, 0, bytes, 0, NULL, event)
#define READ(queue, memory) \
  clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, BYTES, other_data, NO_EVENTS)
#define MAP(memory, blocks, flags) \
  clEnqueueMapBuffer(first, memory, blocks, flags, 0, BYTES, NO_EVENTS, NULL)

/* Lifetimes */

static void event_released_twice(void) {
  cl_event event;
  FILL(first, buffer(), BYTES, &event);
  clFinish(first);
  if (!bad) clRetainEvent(event);
  clReleaseEvent(event);
  HERE clReleaseEvent(event);
}

static void buffer_used_after_release(void) {
  cl_mem memory = buffer();
  if (!bad) clRetainMemObject(memory);
  clReleaseMemObject(memory);
  HERE READ(first, memory);
}

static void released_event_in_wait_list(void) {
  cl_event event = clCreateUserEvent(context, NULL);
  clSetUserEventStatus(event, CL_COMPLETE);
  if (bad) clReleaseEvent(event);
  HERE clEnqueueMarkerWithWaitList(first, 1, &event, NULL);
}

static void argument_released_before_launch(void) {
  cl_mem memory = buffer();
  cl_kernel paint = painter(memory, 0, 1);
  if (bad) clReleaseMemObject(memory);
  HERE LAUNCH(first, paint, N);
  if (!bad) clReleaseMemObject(memory);
}

static void svm_freed_while_in_use(void) {
  void* memory = clSVMAlloc(context, 0, BYTES, 0);
  clEnqueueSVMMemFill(first, memory, &one, 4, BYTES, NO_EVENTS);
  bad ? clFlush(first) : clFinish(first);
  usleep(50000);
  HERE clSVMFree(context, memory);
}

/* Hazards, with each way of giving order */

static void no_event(void) {
  cl_mem memory = buffer();
  cl_event event;
  FILL(first, memory, BYTES, &event);
  clFlush(first);
  HERE clEnqueueReadBuffer(second, memory, CL_TRUE, 0, BYTES, other_data, !bad, bad ? NULL : &event,
                           NULL);
}

static void flush_for_finish(void) {
  cl_mem memory = buffer();
  FILL(first, memory, BYTES, NULL);
  bad ? clFlush(first) : clFinish(first);
  HERE READ(second, memory);
}

static void wait_for_earlier_event(void) {
  cl_mem memory = buffer();
  cl_event events[2];
  FILL(first, buffer(), BYTES, &events[0]);
  FILL(first, memory, BYTES, &events[1]);
  clWaitForEvents(1, &events[!bad]);
  HERE READ(second, memory);
}

static void marker_for_barrier(void) {
  cl_mem memory = buffer();
  FILL(unordered, memory, BYTES, NULL);
  bad ? clEnqueueMarkerWithWaitList(unordered, NO_EVENTS)
      : clEnqueueBarrierWithWaitList(unordered, NO_EVENTS);
  HERE READ(unordered, memory);
}

static void barrier_with_other_list(void) {
  cl_mem memory = buffer();
  cl_event events[2];
  FILL(unordered, buffer(), BYTES, &events[0]);
  FILL(unordered, memory, BYTES, &events[1]);
  clEnqueueBarrierWithWaitList(unordered, 1, &events[!bad], NULL);
  HERE READ(unordered, memory);
}

static void marker_too_early(void) {
  cl_mem memory = buffer();
  cl_event marker;
  if (bad) clEnqueueMarker(unordered, &marker);
  FILL(unordered, memory, BYTES, NULL);
  if (!bad) clEnqueueMarker(unordered, &marker);
  clFlush(unordered);
  HERE clEnqueueReadBuffer(second, memory, CL_TRUE, 0, BYTES, other_data, 1, &marker, NULL);
}

static void blocking_call_out_of_order(void) {
  cl_command_queue queue = bad ? unordered : first;
  cl_mem memory = buffer();
  FILL(queue, memory, BYTES, NULL);
  READ(queue, buffer());
  HERE READ(second, memory);
}

static void write_after_read(void) {
  cl_mem memory = buffer();
  cl_event event;
  cl_int status = CL_QUEUED;
  clEnqueueCopyBuffer(first, memory, buffer(), 0, 0, BYTES, 0, NULL, &event);
  clFlush(first);
  while (!bad && status > CL_COMPLETE)
    clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
  HERE FILL(second, memory, BYTES, NULL);
}

static void overlapping_sub_buffers(void) {
  cl_mem whole = buffer();
  FILL(first, part(whole, 0, 512), 512, NULL);
  HERE FILL(second, part(whole, bad ? 256 : 512, 512), 512, NULL);
}

static void image_over_buffer(void) {
  cl_mem memory = buffer();
  cl_mem pixels = image(memory);
  FILL(first, memory, BYTES, NULL);
  HERE clEnqueueReadImage(bad ? second : first, pixels, CL_TRUE, zero, (size_t[]){N, 1, 1}, 0, 0,
                          other_data, NO_EVENTS);
}

static void overlapping_rectangles(void) {
  cl_mem memory = buffer();
  const size_t region[3] = {32, 8, 1}, beside[3] = {bad ? 28 : 32, 0, 0};
  clEnqueueWriteBufferRect(first, memory, CL_FALSE, zero, zero, region, 64, 0, 0, 0, data,
                           NO_EVENTS);
  HERE clEnqueueWriteBufferRect(second, memory, CL_FALSE, beside, zero, region, 64, 0, 0, 0, data,
                                NO_EVENTS);
}

static void overlapping_image_regions(void) {
  cl_mem pixels = image(NULL);
  const size_t region[3] = {8, 16, 1}, beside[3] = {bad ? 7 : 8, 0, 0};
  clEnqueueWriteImage(first, pixels, CL_FALSE, zero, region, 0, 0, data, NO_EVENTS);
  HERE clEnqueueWriteImage(second, pixels, CL_FALSE, beside, region, 0, 0, data, NO_EVENTS);
}

static void overlapping_svm(void) {
  char* memory = clSVMAlloc(context, 0, BYTES, 0);
  clEnqueueSVMMemFill(first, memory, &one, 4, 512, NO_EVENTS);
  HERE clEnqueueSVMMemcpy(second, CL_TRUE, memory + (bad ? 508 : 512), data, 512, NO_EVENTS);
}

static void unmap_not_waited_for(void) {
  cl_mem memory = buffer();
  clEnqueueUnmapMemObject(first, memory, MAP(memory, CL_TRUE, CL_MAP_WRITE), NO_EVENTS);
  if (!bad) clFinish(first);
  HERE READ(second, memory);
}

static void* fill_in_thread(void* memory) {
  FILL(second, memory, BYTES, NULL);
  if (!bad) clFinish(second);
  return NULL;
}

static void thread_does_not_finish(void) {
  cl_mem memory = buffer();
  pthread_t thread;
  pthread_create(&thread, NULL, fill_in_thread, memory);
  pthread_join(thread, NULL);
  HERE READ(first, memory);
}

static void note_call(cl_event event, cl_int status, void* flag) {
  (void)event, (void)status;
  __atomic_store_n((int*)flag, 1, __ATOMIC_SEQ_CST);
}

static void await(int* flag) {
  while (!__atomic_load_n(flag, __ATOMIC_SEQ_CST)) usleep(100);
}

static void callback_of_other_status(void) {
  cl_mem memory = buffer();
  cl_event event;
  int called = 0;
  FILL(first, memory, BYTES, &event);
  clSetEventCallback(event, bad ? CL_SUBMITTED : CL_COMPLETE, note_call, &called);
  clFlush(first);
  await(&called);
  HERE READ(second, memory);
}

static void one_user_event_for_both(void) {
  cl_mem memory = buffer();
  cl_event gate = clCreateUserEvent(context, NULL), filled;
  clEnqueueFillBuffer(first, memory, &one, 4, 0, BYTES, 1, &gate, &filled);
  clFlush(first);
  HERE clEnqueueFillBuffer(second, memory, &one, 4, 0, BYTES, 1, bad ? &gate : &filled, NULL);
  clSetUserEventStatus(gate, CL_COMPLETE);
}

/* Hazards that only a kernel's code settles */

static void kernel_writes_what_another_reads(void) {
  cl_mem shared = buffer(), own = buffer();
  LAUNCH(first, with_buffers("twice", shared, buffer()), N);
  HERE LAUNCH(second, with_buffers("twice", bad ? own : shared, bad ? shared : own), N);
}

static void kernels_share_a_half(void) {
  cl_mem memory = buffer();
  LAUNCH(unordered, painter(memory, 0, 1), N / 2);
  HERE LAUNCH(unordered, painter(memory, N / 2 - bad, 1), N / 2);
}

static void kernels_interleave(void) {
  cl_mem memory = buffer();
  LAUNCH(first, painter(memory, 0, 2), N / 2);
  HERE LAUNCH(second, painter(memory, bad ? 2 : 1, 2), N / 2 - 1);
}

static void memory_chooses_the_bytes(void) {
  cl_mem memory = buffer();
  int places[N] = {bad ? 3 : 200, 201};
  LAUNCH(first, with_buffers("scatter", buffer_of(places), memory), 2);
  HERE FILL(second, memory, 64, NULL);
}

static void kernel_too_slow_to_simulate(void) {
  cl_mem memory = buffer();
  cl_kernel slow = kernel("slow");
  clSetKernelArg(slow, 0, sizeof memory, &memory);
  clSetKernelArg(slow, 1, sizeof(int), &(int){10000000});
  LAUNCH(first, slow, 1);
  HERE READ(bad ? second : first, memory);
}

/* Host memory */

static void source_changed(void) {
  int values[N] = {0};
  HERE clEnqueueWriteBuffer(first, buffer(), !bad, 0, BYTES, values, NO_EVENTS);
  ((volatile int*)values)[N / 3] = 7;
  clFinish(first);
}

static void source_freed(void) {
  int* values = calloc(N, 4);
  cl_event event;
  HERE clEnqueueWriteImage(first, image(NULL), CL_FALSE, zero, (size_t[]){16, 16, 1}, 0, 0, values,
                           0, NULL, &event);
  if (!bad) clWaitForEvents(1, &event);
  free(values);
  clFinish(first);
}

static void target_used_too_early(void) {
  volatile int values[4];
  clEnqueueReadBuffer(first, buffer(), CL_FALSE, 0, sizeof values, (void*)values, NO_EVENTS);
  clFinish(bad ? second : first);
  HERE sink = values[2];
  clFinish(first);
}

static void map_used_too_early(void) {
  cl_mem memory = buffer();
  volatile int* values = MAP(memory, CL_FALSE, CL_MAP_READ);
  if (!bad) clFinish(first);
  HERE sink = values[0];
  clEnqueueUnmapMemObject(first, memory, (void*)values, NO_EVENTS);
}

static void target_passed_on_too_early(void) {
  clEnqueueReadBuffer(first, buffer(), CL_FALSE, 0, BYTES, other_data, NO_EVENTS);
  HERE clEnqueueWriteBuffer(bad ? second : first, buffer(), CL_TRUE, 0, BYTES, other_data,
                            NO_EVENTS);
}

static void host_pointer_changed(void) {
  static _Alignas(4096) int values[N];
  cl_mem memory = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, BYTES, values, NULL);
  if (!bad) MAP(memory, CL_TRUE, CL_MAP_WRITE);
  values[9] = 1;
  if (!bad) clEnqueueUnmapMemObject(first, memory, values, NO_EVENTS);
  HERE LAUNCH(first, with_buffers("twice", memory, buffer()), N);
}

/* This one has no mistake. */
static void host_pointer_written_by_a_command(void) {
  static _Alignas(4096) int values[N];
  cl_mem memory = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, BYTES, values, NULL);
  cl_event written;
  clEnqueueWriteBuffer(first, memory, CL_TRUE, 0, BYTES, (int[N]){3}, 0, NULL, &written);
  clWaitForEvents(1, &written);
  clEnqueueCopyBuffer(first, memory, buffer(), 0, 0, BYTES, NO_EVENTS);
}

static void svm_changed_without_map(void) {
  int* values = clSVMAlloc(context, 0, BYTES, 0);
  if (!bad) clEnqueueSVMMap(first, CL_TRUE, CL_MAP_WRITE, values, BYTES, NO_EVENTS);
  values[9] = ~values[9];
  if (!bad) clEnqueueSVMUnmap(first, values, NO_EVENTS);
  HERE clEnqueueSVMMemcpy(first, CL_TRUE, other_data, values, BYTES, NO_EVENTS);
}

static void launch_on_mapped_buffer(void) {
  cl_mem memory = buffer();
  void* mapped = MAP(memory, CL_TRUE, bad ? CL_MAP_WRITE : CL_MAP_READ);
  HERE LAUNCH(first, with_buffers("twice", memory, buffer()), N);
  clEnqueueUnmapMemObject(first, memory, mapped, NO_EVENTS);
}

static void fill_of_mapped_parent(void) {
  cl_mem whole = buffer();
  cl_mem half = part(whole, 512, 512);
  void* mapped = MAP(whole, CL_TRUE, CL_MAP_READ);
  if (!bad) clEnqueueUnmapMemObject(first, whole, mapped, NO_EVENTS);
  HERE FILL(first, half, 512, NULL);
}

static void read_after_unmap(void) {
  cl_mem memory = buffer();
  volatile int* values = MAP(memory, CL_TRUE, CL_MAP_READ);
  if (bad) clEnqueueUnmapMemObject(first, memory, (void*)values, NO_EVENTS);
  HERE sink = values[77];
  if (!bad) clEnqueueUnmapMemObject(first, memory, (void*)values, NO_EVENTS);
}

static void write_after_unmap(void) {
  cl_mem pixels = image(NULL);
  cl_event gate = clCreateUserEvent(context, NULL);
  size_t pitch = 0;
  char* mapped = clEnqueueMapImage(first, pixels, CL_TRUE, CL_MAP_WRITE, zero, (size_t[]){4, 4, 1},
                                   &pitch, NULL, NO_EVENTS, NULL);
  clEnqueueUnmapMemObject(first, pixels, mapped, !bad, bad ? NULL : &gate, NULL);
  HERE mapped[pitch] = 42;
  clSetUserEventStatus(gate, CL_COMPLETE);
  clEnqueueReadImage(first, pixels, CL_TRUE, zero, (size_t[]){16, 16, 1}, 0, 0, other_data,
                     NO_EVENTS);
  if (!bad && (other_data[16] & 0xff) != 42) abort();
}

/* The read into the mapping has not begun when the program enqueues the unmap. */
static void read_into_mapping_behind_gate(cl_command_queue queue) {
  cl_mem from = buffer_of((int[N]){7}), pinned = buffer();
  cl_event gate = clCreateUserEvent(context, NULL), read, unmapped;
  void* mapped = MAP(pinned, CL_TRUE, CL_MAP_WRITE);
  clEnqueueReadBuffer(queue, from, CL_FALSE, 0, BYTES, mapped, 1, &gate, &read);
  clEnqueueUnmapMemObject(queue, pinned, mapped, queue == unordered, queue == unordered ? &read : NULL,
                          &unmapped);
  clSetUserEventStatus(gate, CL_COMPLETE);
  clWaitForEvents(1, &unmapped);
  READ(first, pinned);
  if (other_data[0] != 7) abort();
}

static void unmapped_twice(void) {
  read_into_mapping_behind_gate(first);
  read_into_mapping_behind_gate(unordered);
  cl_mem from = buffer_of((int[N]){5}), pinned = buffer();
  void* mapped = MAP(pinned, CL_TRUE, CL_MAP_WRITE);
  clEnqueueReadBuffer(first, from, CL_FALSE, 0, BYTES, mapped, NO_EVENTS);
  clEnqueueUnmapMemObject(first, pinned, mapped, NO_EVENTS);
  READ(first, pinned);
  if (other_data[0] != 5) abort();
  if (bad) HERE clEnqueueUnmapMemObject(first, pinned, mapped, NO_EVENTS);
}

/* Waiting */

static void* set_later(void* event) {
  usleep(20000);
  clSetUserEventStatus(event, CL_COMPLETE);
  return NULL;
}

static void waits_for_unset_event(void) {
  cl_event gate = clCreateUserEvent(context, NULL);
  pthread_t thread;
  clEnqueueMarkerWithWaitList(first, 1, &gate, NULL);
  if (!bad) pthread_create(&thread, NULL, set_later, gate);
  HERE clFinish(first);
  if (!bad) pthread_join(thread, NULL);
}

static void event_never_set(void) {
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  cl_event gate = (HERE clCreateUserEvent(context, NULL));
  clEnqueueMarkerWithWaitList(queue, 1, &gate, NULL);
  if (!bad) clSetUserEventStatus(gate, CL_COMPLETE);
}

static void queue_not_flushed(void) {
  cl_event event;
  FILL(first, buffer(), BYTES, &event);
  if (!bad) clFlush(first);
  HERE clEnqueueMarkerWithWaitList(second, 1, &event, NULL);
  clFinish(second);
}

static void released_while_held(void) {
  cl_event gate = clCreateUserEvent(context, NULL);
  cl_mem memory = buffer();
  clEnqueueMarkerWithWaitList(first, 1, &gate, NULL);
  if (!bad) clSetUserEventStatus(gate, CL_COMPLETE);
  HERE clReleaseMemObject(memory);
  if (bad) clSetUserEventStatus(gate, CL_COMPLETE);
}

static void finish_and_note(cl_event event, cl_int status, void* flag) {
  HERE bad ? clFinish(second) : clFlush(second);
  note_call(event, status, flag);
}

static void blocking_in_callback(void) {
  cl_event event = clCreateUserEvent(context, NULL);
  int called = 0;
  clSetEventCallback(event, CL_COMPLETE, finish_and_note, &called);
  clSetUserEventStatus(event, CL_COMPLETE);
  await(&called);
}

static void* set_start(void* paint) {
  clSetKernelArg(paint, 1, sizeof one, &one);
  return NULL;
}

static void kernel_shared_by_threads(void) {
  cl_kernel paint = painter(buffer(), 0, 1);
  pthread_t thread;
  pthread_create(&thread, NULL, set_start, bad ? paint : kernel("paint"));
  pthread_join(thread, NULL);
  HERE LAUNCH(first, paint, 8);
}

/* Calls that fail */

static void argument_not_set(void) {
  cl_mem memory = buffer();
  cl_kernel twice = kernel("twice");
  clSetKernelArg(twice, 0, sizeof memory, &memory);
  if (!bad) clSetKernelArg(twice, 1, sizeof memory, &memory);
  HERE LAUNCH(first, twice, N);
}

static void argument_of_wrong_size(void) {
  HERE clSetKernelArg(kernel("paint"), 1, bad ? sizeof(cl_long) : sizeof(cl_int), &(cl_long){0});
}

static void uneven_work_groups(void) {
  HERE clEnqueueNDRangeKernel(first, painter(buffer(), 0, 1), 1, NULL, &(size_t){bad ? 100 : 128},
                              &(size_t){64}, NO_EVENTS);
}

static void work_group_too_large(void) {
  const size_t items = bad ? 1 << 20 : 64;
  HERE clEnqueueNDRangeKernel(first, painter(buffer(), 0, 0), 1, NULL, &items, &items, NO_EVENTS);
}

static void read_past_the_end(void) {
  HERE clEnqueueReadBuffer(first, buffer(), CL_TRUE, bad ? 4 : 0, BYTES, other_data, NO_EVENTS);
}

static void misaligned_sub_buffer(void) {
  HERE clCreateSubBuffer(buffer(), 0, CL_BUFFER_CREATE_TYPE_REGION,
                         &(cl_buffer_region){bad ? 4 : 512, 64}, NULL);
}

static void no_such_kernel(void) {
  cl_program program;
  clGetKernelInfo(kernel("paint"), CL_KERNEL_PROGRAM, sizeof program, &program, NULL);
  HERE clCreateKernel(program, bad ? "pain7" : "paint", NULL);
}

/* It crashes after a mistake, or with none. */
static void crash(void) {
  no_event();
  abort();
}

int main(int count, char** words) {
#define CASE(name) \
  { #name, name }
  static const struct {
    const char* name;
    void (*run)(void);
  } cases[] = {CASE(event_released_twice),
               CASE(buffer_used_after_release),
               CASE(released_event_in_wait_list),
               CASE(argument_released_before_launch),
               CASE(svm_freed_while_in_use),
               CASE(no_event),
               CASE(flush_for_finish),
               CASE(wait_for_earlier_event),
               CASE(marker_for_barrier),
               CASE(barrier_with_other_list),
               CASE(marker_too_early),
               CASE(blocking_call_out_of_order),
               CASE(write_after_read),
               CASE(overlapping_sub_buffers),
               CASE(image_over_buffer),
               CASE(overlapping_rectangles),
               CASE(overlapping_image_regions),
               CASE(overlapping_svm),
               CASE(unmap_not_waited_for),
               CASE(thread_does_not_finish),
               CASE(callback_of_other_status),
               CASE(one_user_event_for_both),
               CASE(kernel_writes_what_another_reads),
               CASE(kernels_share_a_half),
               CASE(kernels_interleave),
               CASE(memory_chooses_the_bytes),
               CASE(kernel_too_slow_to_simulate),
               CASE(source_changed),
               CASE(source_freed),
               CASE(target_used_too_early),
               CASE(map_used_too_early),
               CASE(target_passed_on_too_early),
               CASE(host_pointer_changed),
               CASE(host_pointer_written_by_a_command),
               CASE(svm_changed_without_map),
               CASE(launch_on_mapped_buffer),
               CASE(fill_of_mapped_parent),
               CASE(read_after_unmap),
               CASE(write_after_unmap),
               CASE(unmapped_twice),
               CASE(waits_for_unset_event),
               CASE(event_never_set),
               CASE(queue_not_flushed),
               CASE(released_while_held),
               CASE(blocking_in_callback),
               CASE(kernel_shared_by_threads),
               CASE(argument_not_set),
               CASE(argument_of_wrong_size),
               CASE(uneven_work_groups),
               CASE(work_group_too_large),
               CASE(read_past_the_end),
               CASE(misaligned_sub_buffer),
               CASE(no_such_kernel),
               CASE(crash)};
  cl_platform_id platform;
  clGetPlatformIDs(1, &platform, NULL);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  first = clCreateCommandQueue(context, device, 0, NULL);
  second = clCreateCommandQueue(context, device, 0, NULL);
  unordered = clCreateCommandQueue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
  bad = count > 1 && strcmp(words[1], "bad") == 0;
  for (int word = 2; word < count; ++word) {
    size_t i = 0;
    while (strcmp(words[word], cases[i].name) != 0) {
      if (++i == sizeof cases / sizeof *cases) return 2;
    }
    cases[i].run();
    clFinish(first);
    clFinish(second);
    clFinish(unordered);
  }
  return 0;
}

/* AddressSanitizer's memcpy would end the program when the driver meets one of its mistakes. */
const char* __asan_default_options(void) { return "replace_intrin=0"; }
