#pragma once

#include "support/catch.hpp"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>
#include <vector>

namespace ockham::testing {

/// The path of a name in UTF-8, on any system.
inline std::filesystem::path path_of(const std::string& text) {
    return std::u8string(text.begin(), text.end());
}

/// Ends the test case without a failure, and warns "SKIPPED", where there is no POSIX shell.
inline void skip_without_shell() {
#ifdef _WIN32
    WARN("SKIPPED: the rest of this test needs a POSIX shell");
    throw Catch::TestFailureException{};  // which only unwinds: a failure is counted before it
#endif
}

/// A new folder, which is removed with all that it holds at the end of the scope.
class ScratchFolder {
public:
    ScratchFolder() {
        const std::u8string parent =
            (std::filesystem::temp_directory_path() / "ockham-").generic_u8string();
        std::random_device entropy;
        do {
            path_ = std::string(parent.begin(), parent.end()) + std::to_string(entropy());
        } while (!std::filesystem::create_directory(path_of(path_)));
    }
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(path_of(path_), ignored);
    }

    /// The path of a file in it, in UTF-8.
    std::string operator/(const std::string& name) const { return path_ + "/" + name; }
    std::ptrdiff_t file_count() const {
        return std::distance(std::filesystem::directory_iterator(path_of(path_)), {});
    }

    /// Writes a file, and returns its path.
    std::string write(const std::string& name, const std::string& text) const {
        std::ofstream(path_of(*this / name), std::ios::binary) << text;
        return *this / name;
    }
    std::string read(const std::string& name) const {
        return (std::ostringstream()
                << std::ifstream(path_of(*this / name), std::ios::binary).rdbuf())
            .str();
    }

    /// Runs a shell command in the folder, and returns whether it succeeded. Without a shell, the
    /// test is skipped from here on.
    bool run(const std::string& command) const {
        skip_without_shell();
        return std::system(("cd '" + path_ + "' && " + command).c_str()) == 0;
    }

    /// Compiles model.c as strict C99 and as C++, and runs each with `main_body` as its `main`.
    /// Returns the numbers that they print, which must be the same.
    std::vector<double> run_exported(const std::string& main_body) const {
        write("main.c", "#include \"model.c\"\nint printf(const char *, ...);\nint main(void) {\n" +
                            main_body + "\n}\n");
        write("main.cpp",
              "#include \"model.c\"\nextern \"C\" int printf(const char *, ...);\nint main() {\n" +
                  main_body + "\n}\n");
        const std::string strict =
            " -ffp-contract=off -Werror -Wall -Wextra -Wpedantic -Wconversion -Wshadow "
            "-Wdouble-promotion";
        REQUIRE(run("cc -std=c99" + strict + " main.c -o c -lm && ./c > c.txt"));
        REQUIRE(run("c++ -std=c++11" + strict + " main.cpp -o cpp && ./cpp > cpp.txt"));
        CHECK(read("c.txt") == read("cpp.txt"));
        std::vector<double> numbers;
        std::istringstream printed(read("c.txt"));
        for (std::string word; printed >> word;)
            numbers.push_back(std::strtod(word.c_str(), nullptr));
        return numbers;
    }

private:
    std::string path_;
};

}  // namespace ockham::testing
