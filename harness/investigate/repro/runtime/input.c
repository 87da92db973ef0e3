static void load_bytes(struct memory *m, const char *name) {
  FILE *file = fopen(name, "rb");
  if (!file || fread(m->data, 1, m->size, file) != m->size)
    printf("%s must be in the current folder\n", name), leave(CANNOT_RUN);
  fclose(file);
}
