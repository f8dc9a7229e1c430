#pragma once

#if !defined(_WIN32) && __has_include(<unistd.h>)
#define OCKHAM_POSIX
#include <unistd.h>
#endif
