/*!
[config]
kernel_name: svm
global_size: 2

[test]
# Three nodes of a pointer and a value. The list runs 0, 2, 1, and the block starts at 0x10000000.
arg_in: 0 buffer ulong[6] 0x10000020 1  0 100  0x10000010 10
arg_out: 1 buffer ulong[2] 111 100
!*/

typedef struct Node {
  global struct Node* next;
  ulong value;
} Node;

kernel void svm(global Node* nodes, global ulong* sums) {
  ulong sum = 0;
  for (global Node* node = &nodes[get_global_id(0)]; node; node = node->next) sum += node->value;
  sums[get_global_id(0)] = sum;
}
