#pragma once

#include "support/catch.hpp"

#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <vector>

namespace ockham::testing {

/// A new folder, which is removed with all that it holds at the end of the scope.
class ScratchFolder {
public:
    ScratchFolder() : path_(std::filesystem::temp_directory_path() / "ockham-XXXXXX") {
        REQUIRE(mkdtemp(path_.data()) != nullptr);
    }
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder() { std::filesystem::remove_all(path_); }

    /// The path of a file in it.
    std::string operator/(const std::string& name) const { return path_ + "/" + name; }
    long file_count() const {
        return std::distance(std::filesystem::directory_iterator(path_), {});
    }

    /// Writes a file, and returns its path.
    std::string write(const std::string& name, const std::string& text) const {
        std::ofstream(*this / name, std::ios::binary) << text;
        return *this / name;
    }
    std::string read(const std::string& name) const {
        return (std::ostringstream() << std::ifstream(*this / name, std::ios::binary).rdbuf())
            .str();
    }

    /// Runs a shell command in the folder, and returns whether it succeeded.
    bool run(const std::string& command) const {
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
