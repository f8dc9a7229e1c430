#include "save.hpp"

#include <ockham/io/json.hpp>

namespace ockham::cli {

void require_output_path(const std::string& path, const std::string& input) {
    std::error_code absent;
    detail::require(!std::filesystem::equivalent(path, input, absent), "'", path,
                    "' is being read, and would be lost: write to another file");
    // Opening a pipe to try it would end its reader's input.
    if (!std::filesystem::is_fifo(path, absent)) const AtomicFile trial(path);
}

void save_fit(const std::string& path, const FitToSave& fit, const Input& input) {
    save_model(path, SavedModel<>{fit.model, fit.target, fit.description,
                                  Conformal(fit.held_out_residuals), input.csv.missing});
}

SavedModel<> load_fit(const std::string& path) { return load_model(path); }

CsvOptions options_for_model(CsvOptions given, const SavedModel<>& saved, const Schema& columns) {
    given.columns = columns.columns();
    given.missing.insert(given.missing.end(), saved.missing.begin(), saved.missing.end());
    given.on_note = [](const std::string& note) { std::fprintf(stderr, "%s\n", note.c_str()); };
    return given;
}

Destination::Destination(const std::optional<std::string>& path,
                         const std::vector<std::string>& inputs) {
    if (!path || *path == "-") return;
    for (const std::string& input : inputs) require_output_path(*path, input);
    file_.emplace(*path);
}

void Destination::write(std::string_view text) {
    if (file_) return file_->write(text);
    if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0)
        return;
    detail::fail("cannot write to standard output: ", std::generic_category().message(errno));
}

void Destination::commit() {
    if (file_) file_->commit();
}

}  // namespace ockham::cli
