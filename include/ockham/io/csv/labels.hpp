#pragma once

#include <ockham/io/csv/source.hpp>

namespace ockham::detail {

/// Distinct texts, numbered as they come. An identifier adds one in every row, where the nodes of
/// `std::unordered_map` would take most of the reading time; this probes one flat array.
class TextSet {
public:
    Index size() const { return starts_.size() - 1; }

    /// It lasts until the next text is added.
    std::string_view operator[](Index number) const {
        return {chars_.data() + starts_[number], chars_.data() + starts_[number + 1]};
    }

    std::optional<Index> find(std::string_view text) const {
        const Index entry = size() > 0 ? slots_[place_of(text, hash_of(text))].entry : 0;
        return entry > 0 ? std::optional(entry - 1) : std::nullopt;
    }

    /// The number of a text, which is added if it is new.
    Index add(std::string_view text) {
        if (2 * static_cast<std::size_t>(size()) >= slots_.size()) grow();
        const std::uint32_t hash = hash_of(text);
        Slot& slot = slots_[place_of(text, hash)];
        if (slot.entry == 0) {
            starts_.push_back(std::ssize(chars_.append(text)));
            slot = {hash, static_cast<std::int32_t>(size())};
        }
        return slot.entry - 1;
    }

    /// Starts to fetch the slot of a text that will be added soon.
    void expect(std::string_view text) const {
        if (size() > 0) prefetch(&slots_[hash_of(text) & (slots_.size() - 1)]);
    }

private:
    struct Slot {
        std::uint32_t hash;
        std::int32_t entry;  // its number from 1, or 0 if the slot is free
    };

    static std::uint32_t hash_of(std::string_view text) {
        return static_cast<std::uint32_t>(std::hash<std::string_view>{}(text));
    }

    /// The text's slot, or else the free one where it would go.
    std::size_t place_of(std::string_view text, std::uint32_t hash) const {
        for (std::size_t at = hash;; ++at) {
            const Slot& slot = slots_[at &= slots_.size() - 1];
            if (slot.entry == 0 || (slot.hash == hash && (*this)[slot.entry - 1] == text))
                return at;
        }
    }

    void grow() {
        std::vector<Slot> old(std::max<std::size_t>(16, 4 * slots_.size()));
        slots_.swap(old);
        for (const Slot& slot : old) {
            if (slot.entry == 0) continue;
            std::size_t at = slot.hash;
            while (slots_[at &= slots_.size() - 1].entry > 0) ++at;
            slots_[at] = slot;
        }
    }

    std::string chars_;
    List<Index> starts_ = List<Index>(1, 0);
    std::vector<Slot> slots_;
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

    Index size() const { return labels_.size(); }
    std::string_view first() const { return labels_[0]; }

    /// The code of a cell that has been added.
    std::optional<Index> find(std::string_view cell) const {
        if (const std::optional<Index> code = labels_.find(cell)) return code;
        const std::optional<Index> variant = variants_.find(cell);
        return variant ? std::optional(variant_codes_[*variant]) : std::nullopt;
    }

    void expect(std::string_view cell) const { labels_.expect(cell); }

    /// Whether a cell can only be the label that it spells, as most are.
    bool takes_as_written(std::string_view cell) const {
        return respelled_.empty() && is_ascii(cell) && bare(cell).size() == cell.size();
    }

    /// The code of such a cell, whether or not it has been added.
    Index add_as_written(std::string_view cell) { return labels_.add(cell); }

    /// The code of a cell of well-formed text that has not.
    Index add(std::string_view cell) {
        std::string label = source_->canonical(cell);
        for (const auto& [key, level] : respelled_) {
            if (key == label || level == cell) label = level;
        }
        if (label == cell) return labels_.add(cell);
        const std::optional<Index> known = find(label);
        variants_.add(cell);
        return variant_codes_.emplace_back(known ? *known : labels_.add(label));
    }

    /// The labels in order. `recode` receives the position there of each code.
    std::vector<std::string> sorted(List<Index>& recode) const {
        // Most pairs differ in the eight bytes after what all share, which compare as one number.
        std::string_view shared = size() == 0 ? "" : first();
        for (Index code = 0; code < size() && !shared.empty(); ++code) {
            while (!labels_[code].starts_with(shared)) shared.remove_suffix(1);
        }
        List<std::pair<std::uint64_t, Index>> order;
        order.reserve(size());
        for (Index code = 0; code < size(); ++code) {
            const std::string_view label = labels_[code];
            std::uint64_t start = 0;
            for (std::size_t k = shared.size(); k < shared.size() + 8; ++k)
                start = start << 8 | (k < label.size() ? static_cast<unsigned char>(label[k]) : 0U);
            order.emplace_back(start, code);
        }
        const auto precedes = [&](const auto& a, const auto& b) {
            return a.first != b.first ? a.first < b.first : labels_[a.second] < labels_[b.second];
        };
        if (!std::is_sorted(order.begin(), order.end(), precedes))
            std::sort(order.begin(), order.end(), precedes);
        recode.resize(size());
        for (Index place = 0; place < size(); ++place) recode[order[place].second] = place;
        std::vector<std::string> levels;
        levels.reserve(static_cast<std::size_t>(size()));
        for (Index place = 0; place < size(); ++place) {
            prefetch(labels_[order[std::min(place + 16, size() - 1)].second].data());
            levels.emplace_back(labels_[order[place].second]);
        }
        return levels;
    }

    /// Numbers the labels afresh from here on.
    void clear() {
        labels_ = variants_ = {};
        variant_codes_.clear();
    }

private:
    const CsvSource* source_;
    std::vector<std::pair<std::string, std::string>> respelled_;  // a canonical text, and its level
    TextSet labels_;
    TextSet variants_;  // other spellings of them
    List<Index> variant_codes_;
};

}  // namespace ockham::detail
