#include "save.hpp"

#include <ockham/io/json.hpp>

namespace ockham::cli {

void save_fit(const std::string& path, const FitToSave& fit, const TableFormat& format) {
    save_model(path,
               SavedModel<>{fit.model, fit.target, fit.description, fit.held_out, format.missing});
}

SavedModel<> load_fit(const std::string& path) { return load_model(path); }

CsvOptions options_for_model(CsvOptions given, const SavedModel<>& saved, const Schema& columns) {
    given.columns = columns.columns();
    given.missing.insert(given.missing.end(), saved.missing.begin(), saved.missing.end());
    given.on_note = [](const std::string& note) { std::fprintf(stderr, "%s\n", note.c_str()); };
    return given;
}

}  // namespace ockham::cli
