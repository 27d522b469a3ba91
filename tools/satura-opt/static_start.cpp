// A static glibc reads /proc/self/exe before `main`, for the sake of `$ORIGIN` in `dlopen`. satura-opt loads
// nothing, so the linker sends the question here, which saves a fiftieth of a run. -1 is glibc's "unknown".
// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming, performance-no-int-to-ptr)
extern "C" const char* __wrap__dl_get_origin() { return reinterpret_cast<const char*>(-1); }
