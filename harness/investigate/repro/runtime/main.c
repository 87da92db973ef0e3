/* The rest chooses the device, and runs the case under a watchdog. */

/* Lists every device, and takes number `wanted`, or else the one most like the original. */
static void open_device(int wanted) {
  cl_platform_id platforms[64];
  cl_uint platform_count = 0;
  int number = 0, chosen = -1, best = 0;
  char found_platform[1024] = "", found_version[1024] = "";
  clGetPlatformIDs(64, platforms, &platform_count);
  for (cl_uint p = 0; p < platform_count && p < 64; ++p) {
    cl_device_id devices[64];
    cl_uint count = 0;
    char vendor[1024] = "";
    clGetPlatformInfo(platforms[p], CL_PLATFORM_NAME, sizeof vendor, vendor, NULL);
    clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, 64, devices, &count);
    for (cl_uint d = 0; d < count && d < 64; ++d, ++number) {
      char name[1024] = "", version[1024] = "";
      cl_device_type type = 0;
      clGetDeviceInfo(devices[d], CL_DEVICE_NAME, sizeof name, name, NULL);
      clGetDeviceInfo(devices[d], CL_DRIVER_VERSION, sizeof version, version, NULL);
      clGetDeviceInfo(devices[d], CL_DEVICE_TYPE, sizeof type, &type, NULL);
      printf("device %d: %s (%s %s)\n", number, name, vendor, version);
      int score = 1 + 4 * same(vendor, SEEN_PLATFORM) + 2 * same(version, SEEN_VERSION) +
                  same(name, SEEN_DEVICE);
      if (wanted >= 0 ? number != wanted : !(type & SEEN_TYPE)) score = 0;
      if (score <= best) continue;
      best = score, chosen = number, device = devices[d], platform = platforms[p];
      strcpy(found_platform, vendor), strcpy(found_version, version);
    }
  }
  if (chosen < 0) {
    puts(number ? "no such device: give the number of one above" : "no OpenCL device was found");
    leave(CANNOT_RUN);
  }
  printf("running on device %d, of %s %s\n", chosen, found_platform, found_version);
  if (!same(found_platform, SEEN_PLATFORM) || !same(found_version, SEEN_VERSION))
    printf("warning: this was made for another driver, %s %s\n", SEEN_PLATFORM, SEEN_VERSION);
}

static void run(int wanted_device) {
  open_device(wanted_device);
  reproduce();
  leave(wrong ? WRONG : PASS);
}

/* Drivers take over signal handlers, so only another process can tell how a run ended. */
static int watch(pid_t child, double seconds) {
  int status = 0;
  for (double waited = 0; waitpid(child, &status, WNOHANG) == 0; waited += 0.01) {
    if (waited >= seconds) {
      kill(child, SIGKILL);
      waitpid(child, &status, 0);
      printf("still running after %g s\n", seconds);
      return HANG;
    }
    usleep(10000);
  }
  if (WIFSIGNALED(status)) {
    printf("killed by signal %d (%s)\n", WTERMSIG(status), strsignal(WTERMSIG(status)));
    return CRASH;
  }
  status = WEXITSTATUS(status);
  if (status >= OWN_EXIT && status <= OWN_EXIT + API_ERROR) return status - OWN_EXIT;
  printf("the driver called exit(%d)\n", status);
  return CRASH;
}

int main(int argc, char **argv) {
  static const char *const words[] = {"PASS", "FAIL: wrong result", "CANNOT RUN",
                                      "FAIL: build error", "FAIL: API error", "FAIL: crash",
                                      "FAIL: hang"};
  const char *limit = getenv("REPRO_TIMEOUT");
  const double seconds = limit ? atof(limit) : TIMEOUT_SECONDS;
  const int wanted_device = argc > 1 ? atoi(argv[1]) : -1;
  setvbuf(stdout, NULL, _IONBF, 0);
  /* A cached kernel would hide a fault in the compiler. */
  setenv("POCL_KERNEL_CACHE", "0", 0);
  setenv("MESA_SHADER_CACHE_DISABLE", "true", 0);
  setenv("CUDA_CACHE_DISABLE", "1", 0);
  signal(SIGCHLD, SIG_DFL);

  watched = seconds > 0;
  const pid_t child = watched ? fork() : 0;
  if (child == 0) run(wanted_device);
  if (child < 0) perror("fork");
  const int outcome = child < 0 ? CANNOT_RUN : watch(child, seconds);
  puts(words[outcome]);
  return outcome;
}
