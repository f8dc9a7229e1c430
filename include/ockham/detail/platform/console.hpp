#pragma once

// A program's arguments and standard streams, made to behave alike on every system.

#include <ockham/detail/platform/posix.hpp>
#include <ockham/detail/platform/streams.hpp>
#include <ockham/detail/platform/windows.hpp>

#include <csignal>
#include <filesystem>
#include <optional>
#include <vector>

#ifdef OCKHAM_POSIX
#include <sys/ioctl.h>
#endif

namespace ockham::detail {

#ifdef _WIN32
inline HANDLE handle_of(std::FILE* stream) {
    return reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(stream)));
}
#endif

class Console {
public:
#ifdef _WIN32
    Console() {
        SetConsoleOutputCP(CP_UTF8);
        as_binary(stdout);
        as_binary(stderr);
    }
    ~Console() {
        std::fflush(nullptr);
        SetConsoleOutputCP(code_page_);
    }
#else
    Console() {
#ifdef OCKHAM_POSIX
        std::signal(SIGPIPE, SIG_IGN);
        std::signal(SIGXFSZ, SIG_IGN);
#endif
    }
#endif
    Console(const Console&) = delete;
    Console& operator=(const Console&) = delete;

#ifdef _WIN32
private:
    UINT code_page_ = GetConsoleOutputCP();
#endif
};

inline std::vector<std::string> arguments([[maybe_unused]] int count,
                                          [[maybe_unused]] char** given) {
#ifdef _WIN32
    // Those of `main` are in the local code page, which lacks most letters.
    std::vector<std::string> all;
    wchar_t** const wide = CommandLineToArgvW(GetCommandLineW(), &count);
    for (int k = 1; wide != nullptr && k < count; ++k) all.push_back(to_utf8(wide[k]));
    LocalFree(wide);
    return all;
#else
    return {given + (count > 0 ? 1 : 0), given + count};
#endif
}

inline std::optional<int> terminal_width([[maybe_unused]] std::FILE* stream) {
#if defined(OCKHAM_POSIX)
    if (winsize size = {}; ::ioctl(::fileno(stream), TIOCGWINSZ, &size) == 0)
        return size.ws_col > 0 ? size.ws_col : 80;
#elif defined(_WIN32)
    if (CONSOLE_SCREEN_BUFFER_INFO screen;
        GetConsoleScreenBufferInfo(handle_of(stream), &screen) != 0)
        return screen.srWindow.Right - screen.srWindow.Left + 1;
#endif
    return std::nullopt;
}

inline std::filesystem::path file_behind([[maybe_unused]] std::FILE* stream) {
#if defined(OCKHAM_POSIX)
    return "/dev/fd/" + std::to_string(::fileno(stream));
#elif defined(_WIN32)
    if (GetFileType(handle_of(stream)) != FILE_TYPE_DISK) return {};
    std::wstring name(32768, L'\0');
    name.resize(GetFinalPathNameByHandleW(handle_of(stream), name.data(),
                                          static_cast<DWORD>(name.size()), 0));
    // The C library does not know the prefix of long names.
    return name.size() > 5 && name[5] == L':' ? name.substr(4) : name;
#else
    return {};
#endif
}

}  // namespace ockham::detail
