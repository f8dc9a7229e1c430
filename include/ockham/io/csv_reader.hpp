#pragma once

#include <ockham/io/csv/blocks.hpp>
#include <ockham/io/csv/delimiter.hpp>
#include <ockham/io/csv/lines.hpp>
#include <ockham/io/csv/table.hpp>

namespace ockham {

/// Reads a table a chunk at a time, in memory that does not grow with the file.
///
/// All chunks have the same columns, but each has its own list of labels: match levels by label, as
/// models and `LinearFactor` do. The constructor reads the start of the file, to judge its layout.
template <Real T = double>
class CsvReader {
public:
    /// Reads any source of bytes.
    explicit CsvReader(ByteSource input, CsvOptions options = {})
        : options_(std::move(options)),
          source_{std::move(input.name), options_},
          input_(std::move(input.read), source_) {
        start();
    }

    /// Reads a file, or standard input if `path` is "-".
    explicit CsvReader(const std::string& path, CsvOptions options = {})
        : CsvReader(ByteSource::file(path), std::move(options)) {}

    CsvReader(const CsvReader&) = delete;
    CsvReader& operator=(const CsvReader&) = delete;

    /// The rows in about the next `chunk_bytes` of text, at least one; nothing after the last.
    std::optional<Dataset<T>> next() {
        while (table_->rows() == 0 && !finished_) read_block(options_.chunk_bytes);
        if (table_->rows() == 0) return std::nullopt;
        return take(false);
    }

    /// All the rows that are left.
    Dataset<T> read_all() {
        // A thread that waits for no other is quicker on blocks that stay in its cache.
        const Index most = detail::available_threads() > 1 ? options_.chunk_bytes : 1 << 19;
        while (!finished_) read_block(std::min(options_.chunk_bytes, most));
        return take(true);
    }

    /// The names of all of the file's columns, also those left out; empty without a header.
    const std::vector<std::string>& header() const { return table_->plan().layout.header; }
    /// What separates the cells, whether given or detected.
    char delimiter() const { return table_->plan().delimiter; }
    /// The decimal mark that most numbers at the start of the file have.
    char decimal() const { return table_->plan().decimal; }
    /// Whether the file starts with a byte order mark, by which Excel knows UTF-8.
    bool has_bom() const { return input_.had_bom(); }
    /// How the file is written, as far as it has been read. Save it with a model.
    CsvFormat format() const { return table_->plan().format(); }

    /// With `keep_text`, a row of the latest chunk as it was written, with one cell for each of the
    /// file's columns. It lasts until the next chunk is read.
    CsvRecord record(Index row) const {
        detail::require(row >= 0 && row < texts_.lines.size(), "there is no text of row ", row,
                        ": set keep_text, and ask for a row of the latest chunk");
        return texts_.record(row);
    }

private:
    static constexpr std::size_t piece_bytes = 1 << 17;

    /// Rows of a piece on their way into the table.
    struct Run {
        Index first;
        Index count;
        const T* values;
    };

    /// A parser whose first line is the one after `lines_above`.
    CsvParser parser_below(Index lines_above, char divider) const {
        CsvParser parser(divider, source_.name, true);
        parser.skip_lines(lines_above);
        return parser;
    }

    /// The records of the head. If its line ends lie inside a quoted cell, it may stop short of the
    /// first row, and is doubled until that row ends or passes a limit.
    detail::List<CsvRecord> parse_sample(std::string& head, char divider) {
        for (std::string more;; head += more) {
            parser_ = parser_below(options_.skip, divider);
            parser_.feed(head);
            if (input_.drained()) parser_.finish();
            detail::List<CsvRecord> sample;
            while (parser_.next(record_)) {
                if (detail::filled_cells(record_) > 0) sample.push_back(record_);
            }
            if (sample.size() > 1 || input_.drained() || parser_.idle() ||
                std::ssize(head) > CsvParser::max_row_bytes) {
                return sample;
            }
            input_.read_into(more, head.size());
        }
    }

    /// Judges the file by a sample, and adds its rows to the table.
    void start() {
        const char mark = options_.decimal.value_or('.');
        detail::require(mark == '.' || mark == ',', "the option decimal is '", mark,
                        "', but must be '.' or ','");
        detail::require(options_.chunk_bytes >= 1 && options_.sample_bytes >= 1, "chunk_bytes is ",
                        options_.chunk_bytes, " and sample_bytes is ", options_.sample_bytes,
                        ", but both must be at least 1");
        detail::require(options_.skip >= 0, "the option skip is ", options_.skip,
                        ", but must be at least 0");
        std::string text = input_.read_head();
        std::optional<char> divider = detail::take_delimiter_line(text);
        if (options_.delimiter) divider = options_.delimiter;
        if (!divider) divider = detail::detect_delimiter(text, input_.drained(), source_);

        detail::List<CsvRecord> sample = parse_sample(text, *divider);
        detail::require(!sample.empty(), source_.name,
                        input_.drained() ? " is empty" : " does not start with a table");
        table_ = std::make_unique<detail::CsvTable<T>>(
            detail::CsvPlan<T>(std::move(sample), *divider, source_), source_);
        add_head(text);
    }

    /// Reads the sampled text again, now by the plan, so that its rows can take the shortcut.
    void add_head(std::string_view head) {
        parser_ = parser_below(options_.skip, delimiter());
        parser_.feed(head);
        while (parser_.line() < table_->plan().layout.first_line && parser_.next(record_)) continue;
        head.remove_prefix(head.size() - parser_.unread());
        parser_ = parser_below(parser_.line() - 1, delimiter());
        // The blocks start short, since the shortcut knows only the labels of earlier ones.
        for (Index size = std::min<Index>(2048, options_.chunk_bytes); !head.empty();
             size = std::min(8 * size, options_.chunk_bytes)) {
            block_ = head.substr(0, static_cast<std::size_t>(size));
            head.remove_prefix(block_.size());
            add_block([] {});
        }
        block_.clear();  // it is the next to be read ahead into
        if (!input_.drained()) return;
        parser_.finish();
        parse({});
    }

    void read_block(Index bytes) {
        const auto size = static_cast<std::size_t>(bytes);
        if (ahead_.empty() && !input_.drained()) input_.read_into(ahead_, size);
        block_.swap(ahead_);
        finished_ = input_.drained();
        add_block([&] {
            if (!finished_) input_.read_into(ahead_, size);
        });
        if (!finished_) return;
        parser_.finish();
        parse({});
        table_->finish();
    }

    /// Adds the rows of the block to the table, while one thread does something `meanwhile`.
    void add_block(const std::function<void()>& meanwhile) {
        cut_pieces(options_.keep_text ? table_->texts().kept.emplace_back(std::exchange(block_, {}))
                                      : block_);
        const detail::LineReader<T> lines(table_->plan(), options_.keep_text);
        parallel_for(pieces_.size() + 1,
                     [&](Index task) { task > 0 ? lines.read(pieces_[task - 1]) : meanwhile(); });
        gather_pieces();
    }

    /// Cuts at line ends. The first piece is only the rest of the line that the last block began.
    void cut_pieces(std::string_view block) {
        Index count = 0;
        for (std::string_view rest = block; !rest.empty(); ++count) {
            const std::size_t end = rest.find('\n', count == 0 ? 0 : piece_bytes);
            if (count == pieces_.size()) pieces_.emplace_back();
            pieces_[count].text = rest.substr(0, end == rest.npos ? end : end + 1);
            rest.remove_prefix(pieces_[count].text.size());
        }
        pieces_.resize(count);
    }

    /// Adds the pieces' rows in order. Inside a quoted cell a line is no record, so what was made
    /// of a piece counts only as long as the parser is between records.
    void gather_pieces() {
        const Index width = table_->plan().features.size() + 1;
        detail::List<Run> runs;
        for (const detail::CsvPiece<T>& piece : pieces_) {
            Index row = 0;
            const auto accept_rows = [&](Index end) {
                if (end == row) return;
                runs.push_back({table_->claim(end - row), end - row, &piece.values[row * width]});
                if (const Index cells = table_->plan().layout.widest; options_.keep_text)
                    table_->texts().add(&piece.cells[row * cells], end - row, cells,
                                        parser_.line());
                parser_.skip_lines(end - row);
                row = end;
            };
            const char* unread = piece.text.data();
            for (const auto& [rows_before, text] : piece.odd_lines) {
                if (!parser_.idle()) break;
                accept_rows(rows_before);
                parse(text);
                unread = text.data() + text.size();
            }
            if (parser_.idle()) {
                accept_rows(piece.rows);
            } else {
                parse({unread, piece.text.data() + piece.text.size()});
            }
        }
        detail::parallel_chunks(runs.size(), 1 + runs.size() / 64, [&](Index begin, Index end) {
            for (Index r = begin; r < end; ++r)
                table_->fill(runs[r].first, runs[r].count, runs[r].values);
        });
    }

    void parse(std::string_view text) {
        for (parser_.feed(text); parser_.next(record_);) table_->add(record_);
    }

    Dataset<T> take(bool whole) {
        texts_ = std::exchange(table_->texts(), {});
        if (finished_) {
            pieces_ = {};
            std::string().swap(block_);
            std::string().swap(ahead_);
        }
        return table_->take(whole);
    }

    CsvOptions options_;
    detail::CsvSource source_;
    detail::TextBlocks input_;
    bool finished_ = false;  // all rows are in the table
    CsvParser parser_;
    CsvRecord record_;
    std::unique_ptr<detail::CsvTable<T>> table_;
    std::string block_;
    std::string ahead_;  // the next block, which is read while this one is parsed
    detail::List<detail::CsvPiece<T>> pieces_;
    detail::RowTexts texts_;
};

}  // namespace ockham
