#pragma once

#include "common.hpp"
#include "encoding.hpp"

#include <ockham/compare/markers.hpp>
#include <ockham/compare/screen.hpp>
#include <ockham/io/csv_bytes.hpp>
#include <ockham/io/csv_options.hpp>

namespace ockham::cli {

/// The options that every subcommand has.
struct Input {
    std::string file = {};
    /// Any name that the system knows. Empty means UTF-8.
    std::string encoding = {};
    CsvOptions csv = {.normalize = composed};
    std::vector<std::string> group = {};
    std::string time = {};
    /// The column that says how much each row counts, if any.
    std::optional<std::string> weights = {};
    std::uint64_t seed = 0;
    bool json = false;
};

/// A table that has been read and screened.
struct Table : Screened<double> {
    CsvFormat format = {};
};

/// The file's text, as UTF-8.
ByteSource open_input(const Input& input);

/// Those of `names` that an option's entries mean. Errors call them the columns of `table`.
std::vector<std::string> names_meant(const std::vector<std::string>& entries,
                                     const std::vector<std::string>& names,
                                     const std::string& table);

/// The features that an option names, matched as `read_csv` matches --target and --drop.
std::vector<std::string> as_spelled(const std::vector<std::string>& names, const Dataset<>& data,
                                    const std::string& option);

/// The same for an option that takes a single column.
std::string one_as_spelled(const std::string& name, const Dataset<>& data,
                           const std::string& option);

/// The options to read the table with. A column of --group, --time or --weights is read even if it
/// is dropped.
CsvOptions options_to_read(const Input& input);

/// The positions of the columns that were not read only for --group or --time.
std::vector<Index> undropped_columns(const Input& input, const Dataset<>& data,
                                     const CsvFormat& format);

/// The features that --keep names.
std::vector<std::string> kept_features(const Input& input, const Dataset<>& data,
                                       const CsvFormat& format);

/// The markers to read as missing: those that repeat, unless --keep, --group or --time names their
/// column. They are added to `format`, for `predict`, and each finding gets a note.
std::vector<Marker> adopt_markers(const MarkerSearch<>& search, const Input& input,
                                  CsvFormat& format, std::vector<std::string>& notes);

/// Refuses a table without features. The `notes` say what became of any that it had.
void require_features(const Schema& columns, const std::string& target,
                      const std::vector<std::string>& notes);

/// `data` with a column of weights, or of one-sigma error bars, as its weights and no longer as a
/// feature. Rows of weight 0 are left out.
Dataset<> weighted_by_column(const Dataset<>& data, const std::string& column, bool error_bars);

/// Reads the table, gives it its groups, time order and weights, and screens it.
Table load_table(const Input& input, Screen screen = {});

inline constexpr std::string_view filled_in =
    "are filled in: a number with its column's mean and an indicator, a label as a level of its "
    "own";

/// A sentence that counts the missing features and says what their `fate` is; empty without any.
std::string gaps_note(const Schema& schema, std::string_view fate);

/// Adds that sentence to the notes, if there is one.
void note_gaps(Screened<double>& table, std::string_view fate);

}  // namespace ockham::cli
