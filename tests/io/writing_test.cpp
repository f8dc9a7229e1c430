#include "support/scratch.hpp"
#include "support/testing.hpp"

#include <ockham/io/atomic_file.hpp>
#include <ockham/io/csv.hpp>
#include <ockham/io/csv_writer.hpp>

#ifndef _WIN32
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

#include <csignal>

namespace ockham::testing {
namespace {

TEST_CASE("a file with accents in its name is replaced whole, and read back") {
    const ScratchFolder folder;
    const std::string name = "größe 数据.csv", path = folder.write(name, "old");
    {
        AtomicFile abandoned(path), file(path_of(path));
        abandoned.write("never");
        file.write("x\n1\r\n\x1a\n");
        CHECK(folder.read(name) == "old");
        file.commit();
        CHECK_REFUSED(file.write("late"), "already committed");
    }
    CHECK(folder.read(name) == "x\n1\r\n\x1a\n");
    CHECK(folder.file_count() == 1);
    CHECK(read_csv(path, {.categorical = {"x"}, .header = true}).rows() == 2);
    CHECK(read_csv(path_of(path), {.categorical = {"x"}, .header = true}).rows() == 2);
    CHECK_REFUSED(read_csv(folder / "été.csv"), "été.csv", "No such file");
    CHECK_REFUSED(replace_file(folder / "absent/file", ""), "No such file");
    CHECK_REFUSED(replace_file(folder / "", ""), "directory");
}

#ifndef _WIN32  // which has no limit on file size, permission bits or named pipes in folders

TEST_CASE("a write that runs out of room leaves the old file, and nothing else") {
    const ScratchFolder folder;
    const std::string path = folder.write("model.json", "old");
    rlimit before = {};
    getrlimit(RLIMIT_FSIZE, &before);
    const rlimit little = {100, before.rlim_max};
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &little);
    const std::string message = error_of([&] { replace_file(path, std::string(1000, 'x')); });
    setrlimit(RLIMIT_FSIZE, &before);
    std::signal(SIGXFSZ, handler);
    CHECK_THAT(message, mentions({"cannot write", "model.json", "too large"}));
    CHECK(folder.read("model.json") == "old");
    CHECK(folder.file_count() == 1);
}

TEST_CASE("a file changes only on commit, through its links and with its permissions") {
    namespace fs = std::filesystem;
    const ScratchFolder folder;
    fs::permissions(folder.write("real", "old"), fs::perms::owner_read | fs::perms::owner_write);
    fs::create_symlink("real", folder / "link");
    AtomicFile file(folder / "link");
    file.write("new");
    CHECK(folder.read("real") == "old");
    file.commit();
    CHECK(folder.read("real") == "new");
    CHECK(fs::is_symlink(folder / "link"));
    CHECK(fs::status(folder / "real").permissions() ==
          (fs::perms::owner_read | fs::perms::owner_write));
    CHECK(folder.file_count() == 2);
}

TEST_CASE("a pipe is written in place, and a closed one is an error") {
    const ScratchFolder folder;
    const std::string path = folder / "pipe";
    REQUIRE(mkfifo(path.c_str(), 0600) == 0);
    const int reader = open(path.c_str(), O_RDONLY | O_NONBLOCK);
    AtomicFile file(path);
    file.write("a");
    char received = 0;
    CHECK(read(reader, &received, 1) == 1);
    CHECK(received == 'a');
    close(reader);
    const auto handler = std::signal(SIGPIPE, SIG_IGN);
    CHECK_REFUSED(file.write("b"), "Broken pipe");
    std::signal(SIGPIPE, handler);
}

#endif

TEST_CASE("written cells stay text, and numbers stay numbers") {
    const auto written = [](std::string_view cell) {
        CsvWriter out;
        out.text(cell);
        return out.take();
    };
    for (const std::string formula : {"=1+1", "+A1", "-2+3", "@SUM(A1)"})
        CHECK(written(formula) == "'" + formula);
    for (const char* plain : {"-2.5", "+3", "-1e-5", "-", "a=b", "</script>", ""})
        CHECK(written(plain) == plain);
    CHECK(written("\t=1") == "\"'\t=1\"");
    CHECK(written("a;=1") == "\"a;=1\"");
    CHECK(written("say \"no\",\ntwice") == "\"say \"\"no\"\",\ntwice\"");

    CsvWriter german(';', ',');
    for (const double value : {-0.1, detail::not_a_number, 1e300}) german.number(value);
    german.end_row();
    CHECK(german.take() == "-0,1;;1e+300\n");
}

}  // namespace
}  // namespace ockham::testing
