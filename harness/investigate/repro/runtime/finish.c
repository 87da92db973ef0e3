/* Where the next command is to leave its event. */
static cl_event *next_event(void) {
  if (last_event) check(clReleaseEvent(last_event), "clReleaseEvent");
  last_event = NULL;
  return &last_event;
}

/* A driver can return success from every call and run nothing; only the event shows it. */
static void finish(void) {
  cl_int state = CL_COMPLETE;
  check(clFinish(queue), "clFinish");
  check(clGetEventInfo(last_event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL),
        "clGetEventInfo");
  check(state < 0 ? state : CL_SUCCESS, "the command's execution");
}
