/*!
[config]
name: lgamma_r gives the sign bit of gamma, in place of 1 or -1
kernel_name: k
dimensions: 1
global_size: 4 0 0

[test]
name: result
# Gamma is negative only at -0.5 here. The specification keeps the sign 0 for gamma's poles.
arg_in: 1 buffer float[4] 0.5 3.5 -0.5 -1.5
arg_out: 0 buffer int[4] 1 1 -1 1
!*/

kernel void k(global int *sign, global const float *x) {
  int i = get_global_id(0);
  lgamma_r(x[i], sign + i);
}

// Fails on: NVIDIA 580
// Passes on: PoCL 3.1, PoCL 5.0, PoCL 6.0, PoCL 7.1, Intel 2026.22, Rusticl 22.3
// Workaround: take the sign of tgamma(x)
