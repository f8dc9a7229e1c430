#pragma once

#include <ockham/io/csv/blocks.hpp>
#include <ockham/io/csv/delimiter.hpp>
#include <ockham/io/csv/lines.hpp>
#include <ockham/io/csv/table.hpp>

namespace ockham::detail {

/// One pass over a file: it judges the start, and then reads blocks, each on all threads.
class CsvReading {
public:
    // NOLINTNEXTLINE(modernize-pass-by-value): each move of so many options is slow to compile
    CsvReading(ByteSource input, const CsvOptions& options, Precision precision, RowStore& store)
        : options_(options),
          source_{std::move(input.name), options_, precision},
          input_(std::move(input.read), source_),
          store_(store) {
        start();
    }
    CsvReading(const CsvReading&) = delete;
    CsvReading& operator=(const CsvReading&) = delete;

    const CsvPlan& plan() const { return table_->plan(); }
    bool had_bom() const { return input_.had_bom(); }
    /// With `keep_text`, those of the rows that were last read.
    const RowTexts& texts() const { return texts_; }

    std::optional<StoredRows> read_chunk() {
        while (table_->rows() == 0 && !finished_) read_block(options_.chunk_bytes);
        if (table_->rows() == 0) return std::nullopt;
        return take(false);
    }

    StoredRows read_rest() {
        // A thread that waits for no other is quicker on blocks that stay in its cache.
        const Index most = available_threads() > 1 ? options_.chunk_bytes : 1 << 19;
        while (!finished_) read_block(std::min(options_.chunk_bytes, most));
        return take(true);
    }

private:
    static constexpr std::size_t piece_bytes = 1 << 17;

    /// Rows of a piece on their way into the table.
    struct Run {
        Index first;
        Index count;
        const double* values;
    };

    /// A parser whose first line is the one after `lines_above`.
    CsvParser parser_below(Index lines_above, char divider) const {
        CsvParser parser(divider, source_.name, true);
        parser.skip_lines(lines_above);
        return parser;
    }

    /// The records of the head. If its line ends lie inside a quoted cell, it may stop short of the
    /// first row, and is doubled until that row ends or passes a limit.
    List<CsvRecord> parse_sample(std::string& head, char divider) {
        for (std::string more;; head += more) {
            parser_ = parser_below(options_.skip, divider);
            parser_.feed(head);
            if (input_.drained()) parser_.finish();
            List<CsvRecord> sample;
            while (parser_.next(record_)) {
                if (filled_cells(record_) > 0) sample.push_back(record_);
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
        require(mark == '.' || mark == ',', "the option decimal is '", mark,
                "', but must be '.' or ','");
        require(options_.chunk_bytes >= 1 && options_.sample_bytes >= 1, "chunk_bytes is ",
                options_.chunk_bytes, " and sample_bytes is ", options_.sample_bytes,
                ", but both must be at least 1");
        require(options_.skip >= 0, "the option skip is ", options_.skip,
                ", but must be at least 0");
        std::string text = input_.read_head();
        std::optional<char> divider = take_delimiter_line(text);
        if (options_.delimiter) divider = options_.delimiter;
        if (!divider) divider = detect_delimiter(text, input_.drained(), source_);

        List<CsvRecord> sample = parse_sample(text, *divider);
        require(!sample.empty(), source_.name,
                input_.drained() ? " is empty" : " does not start with a table");
        table_.emplace(std::move(sample), *divider, source_, store_);
        add_head(text);
    }

    /// Reads the sampled text again, now by the plan, so that its rows can take the shortcut.
    void add_head(std::string_view head) {
        parser_ = parser_below(options_.skip, plan().delimiter);
        parser_.feed(head);
        while (parser_.line() < plan().layout.first_line && parser_.next(record_)) continue;
        head.remove_prefix(head.size() - parser_.unread());
        parser_ = parser_below(parser_.line() - 1, plan().delimiter);
        // The blocks start short, since the shortcut knows only the labels of earlier ones.
        for (Index size = std::min<Index>(2048, options_.chunk_bytes); !head.empty();
             size = std::min(8 * size, options_.chunk_bytes)) {
            block_ = head.substr(0, static_cast<std::size_t>(size));
            head.remove_prefix(block_.size());
            add_block(0);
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
        add_block(finished_ ? 0 : size);
        if (!finished_) return;
        parser_.finish();
        parse({});
        table_->finish();
    }

    /// Adds the rows of the block to the table, while one thread reads `bytes_ahead` more.
    void add_block(std::size_t bytes_ahead) {
        cut_pieces(options_.keep_text ? table_->texts().kept.emplace_back(std::exchange(block_, {}))
                                      : block_);
        const LineReader lines(plan(), source_, table_->rows_so_far());
        parallel_for(pieces_.size() + 1, [&](Index task) {
            if (task > 0) {
                lines.read(pieces_[task - 1]);
            } else if (bytes_ahead > 0) {
                input_.read_into(ahead_, bytes_ahead);
            }
        });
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
        const Index width = plan().features.size() + 1;
        List<Run> runs;
        for (CsvPiece& piece : pieces_) {
            Index row = 0;
            auto label = piece.new_labels.begin();
            const auto accept_rows = [&](Index end) {
                if (end == row) return;
                runs.push_back({table_->claim(end - row), end - row, &piece.values[row * width]});
                for (; label != piece.new_labels.end() && label->row < end; ++label) {
                    if (piece.new_labels.end() - label > 8)
                        plan().features[label[8].feature].labels().expect(label[8].text);
                    piece.values[label->row * width + label->feature] = table_->read_label(
                        label->feature, label->text, parser_.line() + label->row - row);
                }
                if (const Index cells = plan().layout.widest; options_.keep_text)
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
        parallel_chunks(runs.size(), 1 + runs.size() / 64, [&](Index begin, Index end) {
            for (Index r = begin; r < end; ++r)
                store_.fill(runs[r].first, runs[r].count, runs[r].values);
        });
    }

    void parse(std::string_view text) {
        for (parser_.feed(text); parser_.next(record_);) table_->add(record_);
    }

    StoredRows take(bool whole) {
        texts_ = std::exchange(table_->texts(), {});
        if (finished_) {
            List<CsvPiece>().swap(pieces_);
            std::string().swap(block_);
            std::string().swap(ahead_);
        }
        return table_->take(whole);
    }

    CsvOptions options_;
    CsvSource source_;
    TextBlocks input_;
    RowStore& store_;
    bool finished_ = false;  // all rows are in the table
    CsvParser parser_;
    CsvRecord record_;
    std::optional<CsvTable> table_;
    std::string block_;
    std::string ahead_;  // the next block, which is read while this one is parsed
    List<CsvPiece> pieces_;
    RowTexts texts_;
};

}  // namespace ockham::detail
