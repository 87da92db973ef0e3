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
