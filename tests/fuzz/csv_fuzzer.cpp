// Any bytes must give a table or an `Error`, and the same one whether threads' shortcut reads the
// ordinary lines or the parser reads them all. The first four bytes choose the options, a form
// feed ends the sample that the layout is judged by, and a vertical tab ends a training table.

#include <ockham/io/csv.hpp>

#include <cstdlib>

namespace {

/// All that a reading gives, as text.
std::string outcome_of(const std::string& text, const ockham::CsvOptions& options) {
    std::istringstream in(text);
    try {
        ockham::CsvReader<> reader(ockham::ByteSource::stream(in), options);
        const ockham::Dataset<> data = reader.read_all();
        std::ostringstream out;
        out << std::hexfloat << data.rows();
        for (const ockham::Column& column : data.schema().columns()) {
            out << '\n' << column.name;
            for (const std::string& label : column.levels) out << ',' << label;
        }
        for (const double value : data.features().reshaped()) out << ' ' << value;
        for (const double value : data.target()) out << ' ' << value;
        for (ockham::Index i = 0; options.keep_text && i < data.rows(); ++i) {
            const ockham::CsvRecord record = reader.record(i);
            out << '\n' << record.line;
            for (const std::string_view cell : record.cells) out << '|' << cell;
        }
        return out.str();
    } catch (const ockham::Error& error) {
        return error.what();
    }
}

/// Sets the options to those of new rows for a model of `training`, if that is a table.
bool learn_format(const std::string& training, ockham::CsvOptions& options) {
    std::istringstream in(training);
    try {
        ockham::CsvReader<> reader(ockham::ByteSource::stream(in), options);
        options.columns = reader.read_all().schema().columns();
        options.trained_on = reader.format();
        options.target.clear();
        return true;
    } catch (const ockham::Error&) {
        return false;
    }
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
    if (size < 4) return 0;
    ockham::CsvOptions options{
        .sample_bytes = 1, .chunk_bytes = 1 + bytes[2], .keep_text = (bytes[1] & 1) != 0};
    if ((bytes[0] & 1) != 0) options.target = "y";
    if ((bytes[0] & 2) != 0) options.missing = {"-9"};
    if ((bytes[0] & 4) != 0) options.drop = {"a"};
    if ((bytes[0] & 8) != 0) options.decimal = (bytes[0] & 16) != 0 ? ',' : '.';
    if ((bytes[0] & 32) != 0) options.header = (bytes[0] & 64) != 0;
    if ((bytes[0] & 128) != 0) options.delimiter = static_cast<char>(bytes[1]);
    options.skip = bytes[3] & 3;
    if ((bytes[3] & 4) != 0) options.names = {"a", "y"};
    if ((bytes[3] & 8) != 0) options.missing_lists = {"-9,0"};
    options.keep_rows = (bytes[3] & 16) != 0;
    std::string text(bytes + 4, bytes + size);
    if (const std::size_t end = text.find('\v'); end != std::string::npos) {
        if (!learn_format(text.substr(0, end), options)) return 0;
        text.erase(0, end + 1);
    }
    if (const std::size_t feed = text.find('\f'); feed != std::string::npos) {
        text.replace(feed, 1, 100, '\n');
    }
    const std::string quick = outcome_of(text, options);
    options.chunk_bytes = 1;  // which holds no whole line
    if (outcome_of(text, options) != quick) std::abort();
    return 0;
}
