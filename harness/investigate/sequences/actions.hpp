#pragma once

// What a step can do. Each action makes its own choices, and creates plain objects where it needs
// some and there are none. Any of them may throw StepAbandoned.

#include "harness/investigate/sequences/generator.hpp"

namespace clbench::sequences {

// buffers.cpp
Object create_buffer(Generator& generator);
Object some_buffer(Generator& generator, std::string_view name);
/// Returns a new buffer with known bytes.
Object plain_buffer(Generator& generator, Word size);
/// Chooses the flags of a new buffer or image. One that has a parent inherits its host memory.
Word memory_flags(Generator& generator, const std::string& noun, bool has_parent);
/// Returns the offset and the size of a part of `total` bytes. Both are multiples of `unit`.
std::pair<Word, Word> part_of(Generator& generator, Word total, Word unit = 1);
Arg fill_pattern(Generator& generator);
void create_sub_buffer(Generator& generator);
void write_buffer(Generator& generator);
void read_buffer(Generator& generator);
void copy_buffer(Generator& generator);
void fill_buffer(Generator& generator);
void migrate_memory(Generator& generator);

// rectangles.cpp
void write_rectangle(Generator& generator);
void read_rectangle(Generator& generator);
void copy_rectangle(Generator& generator);

// images.cpp
Object create_image(Generator& generator);
Object some_image(Generator& generator);
/// Chooses a part of the image, and adds it as `origin` and "region". Returns the region.
Arg add_box(Generator& generator, Object image, std::string_view origin, Args& args);
void write_image(Generator& generator);
void read_image(Generator& generator);
void copy_image(Generator& generator);
void fill_image(Generator& generator);
void copy_image_to_buffer(Generator& generator);
void copy_buffer_to_image(Generator& generator);

// maps.cpp
void map_buffer(Generator& generator);
void map_image(Generator& generator);
void map_svm(Generator& generator);
void unmap_memory(Generator& generator);
void unmap_all(Generator& generator);

// svm.cpp
Object create_svm(Generator& generator);
Object some_svm(Generator& generator, std::string_view name);
void copy_svm(Generator& generator);
void fill_svm(Generator& generator);
void migrate_svm(Generator& generator);
void write_svm_from_host(Generator& generator);
void free_svm(Generator& generator);
void create_buffer_on_svm(Generator& generator);

// events.cpp
/// Chooses one of the functions, whose name is then the step's subject.
Function chosen_function(Generator& generator, const std::vector<Function>& functions);
Object some_event(Generator& generator);
void enqueue_marker_or_barrier(Generator& generator);
void set_user_event(Generator& generator);
void set_all_user_events(Generator& generator);
void wait_on_host(Generator& generator);
void wait_on_another_thread(Generator& generator);
void set_callback(Generator& generator);

// kernels.cpp
/// Returns the kernel that copies bytes.
Object plain_kernel(Generator& generator);
void launch_kernel(Generator& generator);
void build_and_launch(Generator& generator);

// command_buffers.cpp
/// If the step chooses so, records the command in a command buffer, and abandons the step.
void record_if_chosen(Generator& generator, Function function, const Args& args);
Object some_command_buffer(Generator& generator);
void run_command_buffer(Generator& generator);
void run_all_command_buffers(Generator& generator);

// queries.cpp
void query_object(Generator& generator);
void query_platform(Generator& generator);

// lifetimes.cpp
void create_context(Generator& generator);
void create_sampler_or_pipe(Generator& generator);
void retain_object(Generator& generator);
void release_object(Generator& generator);
/// Returns one of the objects that have a reference count.
Object some_object(Generator& generator);
/// Returns the function that retains or releases objects of this kind.
Function reference_function(Kind kind, trace::Action action);
void change_reference(Generator& generator, Object object, trace::Action action);

// ending.cpp
void end_sequence(Generator& generator);

}  // namespace clbench::sequences
