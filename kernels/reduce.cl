INLINE real reduce(int op, global const real* x, global const real* y, uint length) {
  real result = IDENTITY(op);
  for (size_t i = get_local_id(0); i < length; i += get_local_size(0)) {
    result = COMBINE(op, result, TERM(op, x[i], y[i]));
  }
  return result;
}

KERNELS(reduce)
