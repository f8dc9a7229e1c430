#pragma once

#include "options.hpp"
#include "table_passes.hpp"

#include <ockham/compare/streamed_rows.hpp>
#include <ockham/prepare/impute.hpp>
#include <ockham/stream/fold_factors.hpp>

namespace ockham::cli {

/// What a streamed table is poured into.
struct Sink {
    /// Forgets all rows. Those that follow have the given columns, and perhaps more levels.
    std::function<void(const Schema&)> restart;
    /// Takes complete rows.
    std::function<void(const Dataset<>&)> add;
    /// If given, is shown the same rows just before, as they were read: with all columns and gaps.
    std::function<void(const Dataset<>&)> watch = {};
};

/// Prepares a table as `load_table` does, a chunk at a time. That usually takes one pass. What only
/// the whole table can tell, such as the mean that fills a gap, takes a second.
class StreamedTable {
public:
    explicit StreamedTable(const Input& input) : input_(input), passes_(input) {}

    void pour_into(const Sink& sink) {
        survey_without_markers(sink);
        require(seen_.rows > 0, "no row has a value for the target '", input_.csv.target, "'");
        leave_out_columns(true);
        require_features(seen_.schema, seen_.target_name, facts().notes);
        if (seen_.schema.has_gaps())
            imputer_ = Impute::indicating(seen_.schema).fit_means<double>(seen_.schema, seen_.rows);
        if (state_ == State::pouring) return;

        sink.restart(imputer_ ? imputer_->output_schema() : seen_.schema);
        if (state_ == State::surveying) require_second_pass();
        passes_.read("Second pass", [&](const Dataset<>& chunk) {
            pour(with_target(without_markers(chunk, markers_)), sink);
        });
    }

    const TableSummary& summary() const { return seen_; }
    /// What filled the gaps, if there were any.
    const std::optional<ImputeModel<double>>& imputer() const { return imputer_; }

    TableFacts facts() const {
        TableFacts all = facts_;
        all.target = seen_.target_name;
        all.rows = seen_.rows;
        all.format = format_;
        all.notes.insert(all.notes.begin(), reading_notes_.begin(), reading_notes_.end());
        all.columns = seen_.schema.names();
        if (all.rows_without_target > 0) {
            all.notes.push_back(dropped_rows_note(all.rows_without_target, all.target));
        }
        if (imputer_) all.notes.push_back(gaps_note(seen_.schema, filled_in));
        for (std::string& note : all.notes) note = with_flags(note);
        return all;
    }

private:
    enum class State {
        holding,    ///< The start is kept, since it shows most of the columns to leave out.
        pouring,    ///< The sink has every row so far.
        surveying,  ///< The sink must start again.
    };

    static Dataset<> with_target(const Dataset<>& chunk) {
        return chunk.target_summary().missing > 0 ? chunk.drop_missing_target() : chunk;
    }

    /// Only the whole table shows its markers. Where it has any, the survey starts again.
    void survey_without_markers(const Sink& sink) {
        MarkerSearch<> search;
        passes_.read("Reading", [&](const Dataset<>& chunk) {
            search.add(chunk);
            survey(chunk, sink);
        });
        format_ = passes_.format();
        reading_notes_ = passes_.notes();
        markers_ = adopt_markers(search, input_, format_, reading_notes_);
        if (markers_.empty()) return;
        passes_.require_another_pass(fmt::format("The {} in '{}' seems to mean no value.",
                                                 markers_[0].value, markers_[0].column),
                                     "--keep");
        state_ = State::holding;
        cells_ = 0;
        held_.clear();
        seen_ = {};
        facts_ = {};
        passes_.read("Reading again", [&](const Dataset<>& chunk) {
            survey(without_markers(chunk, markers_), sink);
        });
    }

    void survey(const Dataset<>& given, const Sink& sink) {
        if (cells_ == 0) match_names(given);
        cells_ += given.rows() * (given.cols() + 1);
        facts_.rows_without_target += given.target_summary().missing;
        const Dataset<> chunk = with_target(given);
        seen_.merge(TableSummary::of(chunk).select_columns(kept_));
        if (seen_.rows == 0) return;
        leave_out_columns(false);
        if (state_ == State::holding) {
            held_.push_back(chunk);
            if (cells_ < TablePasses::kept_cells) return;
            state_ = seen_.schema.has_gaps() ? State::surveying : State::pouring;
            if (state_ == State::pouring) sink.restart(seen_.schema);
            for (const Dataset<>& early : std::exchange(held_, {})) {
                if (state_ == State::pouring) pour(early, sink);
            }
        } else if (seen_.schema.has_gaps()) {
            state_ = State::surveying;
        } else if (state_ == State::pouring) {
            pour(chunk, sink);
        }
        if (state_ == State::surveying) require_second_pass();
    }

    void match_names(const Dataset<>& chunk) {
        kept_ = undropped_columns(input_, chunk, passes_.format());
        wanted_ = kept_features(input_, chunk, passes_.format());
        as_spelled(input_.group, chunk, "--group");  // which refuses the target
    }

    /// Before the end, only a column with too many labels is sure to be left out.
    void leave_out_columns(bool at_end) {
        const Screen screen;
        std::vector<Index> staying, places;
        for (Index j = 0; j < seen_.schema.size(); ++j) {
            const Column& column = seen_.schema.column(j);
            const ColumnSummary& values = seen_.schema.summary(j);
            std::string reason;
            if (at_end && values.missing == seen_.rows) {
                reason = "is empty";
            } else if (at_end || column.level_count() > screen.max_levels) {
                reason = screen.reason_in_labels(column, values, seen_.rows);
            }
            if (reason.empty() || contains(wanted_, column.name)) {
                require(column.level_count() <= OneHot::max_levels, "column '", column.name,
                        "' has more than the ", OneHot::max_levels,
                        " labels that can be encoded: leave it out of --keep");
                staying.push_back(j);
                places.push_back(kept_[static_cast<std::size_t>(j)]);
                continue;
            }
            facts_.columns_left_out.push_back(column.name);
            facts_.notes.push_back(left_out_note(column.name, reason));
        }
        if (staying.size() == kept_.size()) return;
        seen_ = seen_.select_columns(staying);
        kept_ = places;
        if (state_ == State::pouring) state_ = State::surveying;
    }

    void require_second_pass() const {
        passes_.require_another_pass(seen_.schema.has_gaps()
                                         ? gaps_note(seen_.schema, "need the columns' means")
                                         : facts_.notes.back(),
                                     "--drop");
    }

    void pour(const Dataset<>& chunk, const Sink& sink) const {
        if (chunk.rows() == 0) return;
        Dataset<> rows = std::ssize(kept_) < chunk.cols() ? chunk.select_columns(kept_) : chunk;
        if (imputer_) rows = imputer_->transform(rows);
        if (sink.watch) sink.watch(chunk);
        sink.add(rows);
    }

    const Input& input_;
    TablePasses passes_;
    CsvFormat format_;
    std::vector<std::string> reading_notes_;
    std::vector<Marker> markers_;
    State state_ = State::holding;
    Index cells_ = 0;
    std::vector<Dataset<>> held_;
    std::vector<Index> kept_;
    std::vector<std::string> wanted_;
    TableSummary seen_;
    std::optional<ImputeModel<double>> imputer_;
    TableFacts facts_;
};

}  // namespace ockham::cli
