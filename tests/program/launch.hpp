#pragma once

// Starts the program with arguments as they are typed in a POSIX shell. Windows has no such shell,
// so there the quotes, redirections and escapes that the tests use are read here.

#include "support/scratch.hpp"

#include <cstdio>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <process.h>
#include <sys/stat.h>
#else
#include <sys/wait.h>
#endif

namespace ockham::testing {

struct Outcome {
    int status = 0;
    std::string output;
};

#ifndef _WIN32

/// Runs the program with `table`, in which \n is a line end, as its standard input.
inline Outcome run(const std::string& arguments, const std::string& table = "") {
    const std::string command = "printf '" + table + "' | '" OCKHAM_PROGRAM "' " + arguments;
    std::FILE* pipe = popen(command.c_str(), "r");
    REQUIRE(pipe != nullptr);
    Outcome outcome;
    for (int c = 0; (c = std::fgetc(pipe)) != EOF;) outcome.output += static_cast<char>(c);
    const int status = pclose(pipe);
    REQUIRE(WIFEXITED(status));
    outcome.status = WEXITSTATUS(status);
    return outcome;
}

#else

/// What `printf` makes of \n, %% and octal escapes.
inline std::string unescaped(const std::string& text) {
    std::string bytes;
    for (std::size_t i = 0; i < text.size();) {
        const char c = text[i++];
        if (c != '\\') {
            bytes += c;
            if (c == '%') ++i;
        } else if (text[i] == 'n') {
            bytes += '\n';
            ++i;
        } else {
            std::size_t digits = 0;
            bytes += static_cast<char>(std::stoi(text.substr(i, 3), &digits, 8));
            i += digits;
        }
    }
    return bytes;
}

/// The words of a command, without their quotes.
inline std::vector<std::string> words_of(const std::string& command) {
    std::vector<std::string> words;
    char quote = 0;
    for (bool apart = true; const char c : command) {
        const bool space = quote == 0 && c == ' ';
        if (std::exchange(apart, space) && !space) words.emplace_back();
        if (quote != 0 ? c == quote : c == '\'' || c == '"') {
            quote = quote != 0 ? '\0' : c;
        } else if (!space) {
            words.back() += c;
        }
    }
    return words;
}

/// A word as Windows' C library reads it back, if it has no backslash before a quote.
inline std::wstring windows_word(const std::string& word) {
    std::wstring quoted = L"\"";
    for (const wchar_t c : path_of(word).wstring()) quoted.append(c == L'"' ? L"\\" : L"") += c;
    return quoted + L'"';
}

inline Outcome run(const std::string& arguments, const std::string& table = "") {
    const ScratchFolder folder;
    std::string files[] = {folder.write("in", unescaped(table)), folder.write("out", ""), "NUL"};
    std::vector<std::wstring> words = {windows_word(OCKHAM_PROGRAM)};
    bool after_less = false;
    for (const std::string& word : words_of(arguments)) {
        const bool is_error = word.starts_with("2>");
        if (word == "|" || word.ends_with("/dev/full")) skip_without_shell();
        if (std::exchange(after_less, word == "<")) {
            files[0] = word;
        } else if (is_error || word.starts_with(">")) {
            const std::string name = word.substr(is_error ? 2 : 1);
            files[is_error ? 2 : 1] = name == "&1" ? files[1] : name == "/dev/null" ? "NUL" : name;
        } else if (word != "<") {
            words.push_back(windows_word(word == "/dev/null" ? "NUL" : word));
        }
    }
    std::vector<const wchar_t*> pointers;
    for (const std::wstring& word : words) pointers.push_back(word.c_str());
    pointers.push_back(nullptr);

    // The child inherits this process's three streams, which are swapped for its lifetime.
    std::fflush(nullptr);
    int kept[3];
    for (int stream = 0; stream < 3; ++stream) kept[stream] = _dup(stream);
    for (int stream = 0; stream < 3; ++stream) {
        const int file =
            stream == 2 && files[2] == files[1]
                ? _dup(1)
                : _wopen(path_of(files[stream]).c_str(),
                         stream == 0 ? _O_RDONLY : _O_WRONLY | _O_CREAT, _S_IREAD | _S_IWRITE);
        _dup2(file, stream);
        _close(file);
    }
    const auto status =
        _wspawnv(_P_WAIT, path_of(OCKHAM_PROGRAM).make_preferred().c_str(), pointers.data());
    for (int stream = 0; stream < 3; ++stream) {
        _dup2(kept[stream], stream);
        _close(kept[stream]);
    }
    REQUIRE(status >= 0);
    return {static_cast<int>(status), folder.read("out")};
}

#endif

}  // namespace ockham::testing
