#pragma once

#include <ockham/io/csv_table.hpp>

#include <cerrno>
#include <cstdio>
#include <istream>
#include <system_error>

namespace ockham {
namespace detail {

/// Fills a buffer and returns how many bytes it got, which is fewer only at the end of the input.
using ReadBytes = std::function<std::size_t(char*, std::size_t)>;

/// Reads an input a chunk at a time.
class ChunkReader {
public:
    explicit ChunkReader(ReadBytes read) : read_(std::move(read)), chunk_(1 << 18, '\0') {}

    bool done() const { return done_; }

    std::string_view next() {
        const std::size_t size = read_(chunk_.data(), chunk_.size());
        done_ = size < chunk_.size();
        return {chunk_.data(), size};
    }

    /// Enough of the start to judge the file by, however wide its rows are.
    std::string head() {
        std::string text;
        for (Index line_ends = 0; !done_ && line_ends < 100;) {
            const std::string_view chunk = next();
            line_ends += std::ranges::count(chunk, '\n') + std::ranges::count(chunk, '\r');
            text += chunk;
            if (chunk.find('\0') != std::string_view::npos) break;
        }
        return text;
    }

private:
    ReadBytes read_;
    std::string chunk_;
    bool done_ = false;
};

/// Removes Excel's "sep=;" line, but for its line end, and returns the delimiter that it names.
inline std::optional<char> take_delimiter_line(std::string_view& head) {
    if (!head.starts_with("sep=") || head.find_first_of("\r\n") != 5) return std::nullopt;
    const char delimiter = head[4];
    head.remove_prefix(5);
    return delimiter;
}

template <Real T>
Dataset<T> read_table(ChunkReader input, const CsvSource& source) {
    const CsvOptions& options = source.options;
    const char decimal = options.decimal.value_or('.');
    require(decimal == '.' || decimal == ',', "the option decimal is '", decimal,
            "', but must be '.' or ','");
    const std::string start = input.head();
    std::string_view head = start;
    require(head.find('\0') == std::string_view::npos, source.name,
            " is not UTF-8 text: save it as \"CSV UTF-8\", or convert it with iconv");
    take_prefix(head, {"\ufeff"});
    std::optional<char> delimiter = take_delimiter_line(head);
    if (options.delimiter) delimiter = options.delimiter;
    if (!delimiter) delimiter = detect_delimiter(head, input.done());

    CsvParser parser(*delimiter, source.name);
    const auto feed = [&](std::string_view text) {
        parser.feed(text);
        if (input.done()) parser.finish();
    };
    List<CsvRecord> sample;
    CsvRecord record;
    for (feed(head); parser.next(record);) {
        if (filled_cells(record) > 0) sample.push_back(record);
    }
    require(!sample.empty(), source.name,
            input.done() ? " is empty" : " does not start with a table");

    CsvTable<T> table(CsvPlan<T>(sample, *delimiter, source), source);
    for (const CsvRecord& sampled : std::exchange(sample, {})) table.add(sampled);
    while (!input.done()) {
        for (feed(input.next()); parser.next(record);) table.add(record);
    }
    return std::move(table).finish();
}

}  // namespace detail

/// Reads a table of UTF-8 text from a stream, which errors call `name`. Text columns become
/// categories with sorted labels, dates become days since 1970, and missing cells become NaN, in
/// the target too.
template <Real T = double>
Dataset<T> read_csv(std::istream& in, const CsvOptions& options = {},
                    const std::string& name = "the input") {
    detail::require(!in.fail(), "cannot read ", name);
    const auto read = [&](char* buffer, std::size_t size) {
        const std::streamsize got = in.rdbuf()->sgetn(buffer, static_cast<std::streamsize>(size));
        return static_cast<std::size_t>(got);
    };
    return detail::read_table<T>(detail::ChunkReader(read), {name, options});
}

/// The same from a file, or from standard input if `path` is "-".
template <Real T = double>
Dataset<T> read_csv(const std::string& path, const CsvOptions& options = {}) {
    const std::string name = path == "-" ? "standard input" : path;
    const auto check = [&](bool fine) {
        if (!fine) detail::fail("cannot read ", name, ": ", std::generic_category().message(errno));
    };
    const auto close = [](std::FILE* opened) { return opened == stdin ? 0 : std::fclose(opened); };
    const std::unique_ptr<std::FILE, decltype(close)> file(
        path == "-" ? stdin : std::fopen(path.c_str(), "rb"), close);
    check(file != nullptr);
    const auto read = [&](char* buffer, std::size_t size) {
        const std::size_t got = std::fread(buffer, 1, size, file.get());
        check(std::ferror(file.get()) == 0);
        return got;
    };
    return detail::read_table<T>(detail::ChunkReader(read), {name, options});
}

}  // namespace ockham
