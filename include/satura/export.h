/* SATURA_API marks what the shared library exports. Its users define nothing, on any system. */
#ifndef SATURA_EXPORT_H
#define SATURA_EXPORT_H

#if defined(SATURA_EXPORTING) && defined(_WIN32)
#define SATURA_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define SATURA_API __attribute__((visibility("default")))
#else
#define SATURA_API
#endif

#endif
