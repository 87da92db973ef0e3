/*!
[config]
kernel_name: program_scope_variables
build_options: -cl-std=CL3.0

[test]
name: their first values
arg_out: 0 buffer int[3] 41 1 6

[test]
name: they outlive a launch
arg_out: 0 buffer int[3] 42 2 7
!*/

global int counter = 40;
global int table[3] = {5, 6, 7};

kernel void program_scope_variables(global int* out) {
  static global int launches;
  out[0] = ++counter;
  out[1] = ++launches;
  out[2] = table[launches % 3];
}
