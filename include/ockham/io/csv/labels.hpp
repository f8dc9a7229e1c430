#pragma once

#include <ockham/io/csv/source.hpp>

#include <deque>

namespace ockham::detail {

/// A code for each of some texts. An identifier adds one in every row, where the nodes of
/// `std::unordered_map` would take most of the reading time; this probes one flat array.
class TextCodes {
public:
    std::optional<Index> find(std::string_view text) const {
        if (entries_.empty()) return std::nullopt;
        const std::uint32_t hash = hash_of(text);
        for (Index at = hash;; ++at) {
            const Slot& slot = slots_[at &= slots_.size() - 1];
            if (slot.entry == 0) return std::nullopt;
            if (slot.hash == hash && entries_[slot.entry - 1].text == text)
                return entries_[slot.entry - 1].code;
        }
    }

    /// Adds a text that is new, and returns the copy that is kept.
    std::string_view add(std::string text, Index code) {
        if (2 * entries_.size() >= std::size_t(slots_.size())) grow();
        insert({hash_of(text), static_cast<std::uint32_t>(entries_.size() + 1)});
        return entries_.emplace_back(Entry{std::move(text), code}).text;
    }

private:
    struct Entry {
        std::string text;
        Index code;
    };
    struct Slot {
        std::uint32_t hash = 0;
        std::uint32_t entry = 0;  // its number from 1, or 0 if the slot is free
    };

    static std::uint32_t hash_of(std::string_view text) {
        return static_cast<std::uint32_t>(std::hash<std::string_view>{}(text));
    }

    void insert(Slot slot) {
        Index at = slot.hash;
        while (slots_[at &= slots_.size() - 1].entry > 0) ++at;
        slots_[at] = slot;
    }

    void grow() {
        for (const Slot& slot :
             std::exchange(slots_, List<Slot>(std::max<Index>(16, 4 * slots_.size())))) {
            if (slot.entry > 0) insert(slot);
        }
    }

    std::deque<Entry> entries_;  // never moves them, so views of their texts stay valid
    List<Slot> slots_;
};

/// Numbers the labels of a column as they come. Spellings that look the same share a code.
class LabelCodes {
public:
    /// A label that looks like one of a model's `levels` is spelled as that is.
    LabelCodes(const std::vector<std::string>& levels, const CsvSource& source) : source_(&source) {
        for (const std::string& level : levels) {
            if (std::string key = source.canonical(level); key != level)
                respelled_.emplace_back(std::move(key), level);
        }
        // A model that has both spellings keeps them apart.
        for (auto& [key, level] : respelled_) {
            if (std::ranges::count(levels, key) > 0) key = level;
        }
    }
    LabelCodes(LabelCodes&&) noexcept = default;  // a copy's labels would point into this one

    Index size() const { return labels_.size(); }
    std::string_view first() const { return labels_.front(); }

    /// The code of a cell that has been added.
    std::optional<Index> find(std::string_view cell) const { return codes_.find(cell); }

    /// The code of a cell of well-formed text that has not.
    Index add(std::string_view cell) {
        std::string label = source_->canonical(cell);
        for (const auto& [key, level] : respelled_) {
            if (key == label || level == cell) label = level;
        }
        const Index code = label == cell ? size() : find(label).value_or(size());
        if (label != cell) codes_.add(std::string(cell), code);
        if (code == size()) labels_.push_back(codes_.add(std::move(label), code));
        return code;
    }

    /// The labels in order. `recode` receives the position there of each code.
    template <Real T>
    std::vector<std::string> sorted(List<T>& recode) const {
        // Most pairs differ in the eight bytes after what all share, which compare as one number.
        std::string_view shared = labels_.empty() ? "" : first();
        for (const std::string_view label : labels_)
            shared = {shared.begin(), std::ranges::mismatch(shared, label).in1};
        List<std::pair<std::uint64_t, Index>> order;
        for (const std::string_view label : labels_) {
            std::uint64_t start = 0;
            for (std::size_t k = shared.size(); k < shared.size() + 8; ++k)
                start = start << 8 | (k < label.size() ? static_cast<unsigned char>(label[k]) : 0U);
            order.emplace_back(start, order.size());
        }
        std::sort(order.begin(), order.end(), [&](const auto& a, const auto& b) {
            return a.first != b.first ? a.first < b.first : labels_[a.second] < labels_[b.second];
        });
        std::vector<std::string> levels;
        levels.reserve(static_cast<std::size_t>(size()));
        recode.resize(size());
        for (const auto& [start, code] : order) {
            recode[code] = static_cast<T>(levels.size());
            levels.emplace_back(labels_[code]);
        }
        return levels;
    }

    /// Numbers the labels afresh from here on.
    void clear() {
        codes_ = {};
        labels_.clear();
    }

private:
    const CsvSource* source_;
    std::vector<std::pair<std::string, std::string>> respelled_;  // a canonical text, and its level
    List<std::string_view> labels_;
    TextCodes codes_;
};

}  // namespace ockham::detail
