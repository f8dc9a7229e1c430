#include "input.hpp"

#include <ockham/compare/leaks.hpp>
#include <ockham/io/csv.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <iconv.h>

namespace ockham::cli {
namespace {

/// Turns another encoding into UTF-8, a block at a time.
class Decoder {
public:
    Decoder(ByteSource bytes, const std::string& encoding)
        : bytes_(std::move(bytes)),
          encoding_(encoding),
          state_(iconv_open("UTF-8", encoding.c_str())) {
        detail::require(reinterpret_cast<std::intptr_t>(state_) != -1, "--encoding is '", encoding,
                        "', which iconv does not know: try windows-1252, latin1 or utf-16");
    }
    Decoder(const Decoder&) = delete;
    Decoder& operator=(const Decoder&) = delete;
    ~Decoder() { iconv_close(state_); }

    std::size_t read(char* buffer, std::size_t size) {
        while (decoded_.size() < size && !drained_) decode_block();
        const std::size_t count = decoded_.copy(buffer, size);
        decoded_.erase(0, count);
        return count;
    }

private:
    void decode_block() {
        constexpr std::size_t block = 1 << 16;
        const std::size_t carried = raw_.size(), before = decoded_.size();
        raw_.resize(carried + block);
        raw_.resize(carried + bytes_.read(raw_.data() + carried, block));
        drained_ = raw_.size() < carried + block;
        std::size_t unread = raw_.size(), room = 16 * unread;
        decoded_.resize(before + room);
        char *from = raw_.data(), *to = decoded_.data() + before;
        iconv(state_, &from, &unread, &to, &room);
        offset_ += raw_.size() - unread;
        // A character that the block's end cuts in two is carried to the next.
        detail::require(unread == 0 || (errno == EINVAL && !drained_), bytes_.name, " is not ",
                        encoding_, " text at byte ", offset_ + 1, ": check --encoding");
        decoded_.resize(decoded_.size() - room);
        raw_.erase(0, raw_.size() - unread);
    }

    ByteSource bytes_;
    std::string encoding_;
    iconv_t state_;
    std::string raw_;
    std::string decoded_;
    std::size_t offset_ = 0;
    bool drained_ = false;
};

bool splits_rows(const Input& input, const std::string& column) {
    const std::string key = detail::loosely(column);
    return std::ranges::count(input.group, key, detail::loosely) > 0 ||
           (!input.time.empty() && detail::loosely(input.time) == key);
}

}  // namespace

ByteSource open_input(const Input& input) {
    ByteSource bytes = ByteSource::file(input.file);
    if (!input.encoding.empty()) {
        bytes.read =
            std::bind_front(&Decoder::read, std::make_shared<Decoder>(bytes, input.encoding));
    }
    return bytes;
}

std::vector<std::string> as_spelled(std::vector<std::string> names, const Dataset<>& data,
                                    const std::string& option) {
    const detail::List<std::string> features = data.names();
    const CsvOptions defaults;
    const detail::CsvSource source{option + ": the feature table", defaults};
    for (std::string& name : names) {
        detail::require(!features.empty(), option, " names a feature, but there are none");
        name = features[detail::find_column(features, name, source)];
    }
    return names;
}

CsvOptions options_to_read(const Input& input) {
    CsvOptions options = input.csv;
    std::erase_if(options.drop, [&](const std::string& name) { return splits_rows(input, name); });
    return options;
}

std::vector<Index> undropped_columns(const Input& input, const Dataset<>& data) {
    std::vector<Index> columns = detail::first_indices(data.cols());
    for (const std::string& name : input.csv.drop) {
        if (!splits_rows(input, name)) continue;
        std::erase(columns, data.schema().find(as_spelled({name}, data, "--drop")[0]));
    }
    return columns;
}

void require_features(const Schema& columns, const std::string& target,
                      const std::vector<std::string>& notes, bool some_left_out) {
    if (columns.size() > 0) return;
    throw Error(fmt::format("there is no column to predict '{}' from. {}{}", target,
                            fmt::join(notes, " "), some_left_out ? " --keep keeps a column." : ""));
}

Table load_table(const Input& input, Screen screen,
                 const std::function<Dataset<>(const Dataset<>&)>& before_screening) {
    std::vector<std::string> notes;
    CsvOptions options = options_to_read(input);
    options.on_note = [&](const std::string& note) { notes.push_back(note); };
    Dataset<> data = CsvReader<>(open_input(input), options).read_all();
    if (!input.group.empty()) data = group_by(data, as_spelled(input.group, data, "--group"));
    if (!input.time.empty()) data = order_by(data, as_spelled({input.time}, data, "--time")[0]);
    const std::vector<Index> features = undropped_columns(input, data);
    if (std::ssize(features) < data.cols()) data = data.select_columns(features);
    data = before_screening(data);

    screen.keep = as_spelled(input.keep, data, "--keep");
    Table table{screen.apply(data), {input.csv.missing}};
    table.notes.insert(table.notes.begin(), notes.begin(), notes.end());
    require_features(table.data.schema(), data.target_name(), table.notes,
                     !table.columns_left_out.empty());
    if (const auto leaks = columns_determining_target(table.data); !leaks.empty()) {
        table.notes.push_back(fmt::format(
            "'{}' follows exactly from '{}'. Use --drop on what would not be known in advance.",
            data.target_name(), fmt::join(leaks, "' and '")));
    }
    return table;
}

std::string gaps_note(const Schema& schema, std::string_view fate) {
    std::vector<std::string> gaps;
    for (Index j = 0; j < schema.size(); ++j) {
        const Index missing = schema.summary(j).missing;
        if (missing > 0) gaps.push_back(fmt::format("{} in '{}'", missing, schema.column(j).name));
    }
    if (gaps.size() > 3) gaps = {fmt::format("in {} columns", gaps.size())};
    return gaps.empty() ? "" : fmt::format("Gaps ({}) {}.", fmt::join(gaps, ", "), fate);
}

void note_gaps(Screened<double>& table, std::string_view fate) {
    std::string note = gaps_note(table.data.schema(), fate);
    if (!note.empty()) table.notes.push_back(std::move(note));
}

}  // namespace ockham::cli
