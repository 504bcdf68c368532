// Scores as unsigned integers that sort in the same order.
#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>

#include "vectorise.hpp"

namespace aurocs {

template <class Score>
using KeyOf = std::conditional_t<sizeof(Score) == 4, std::uint32_t, std::uint64_t>;

template <class Score>
class KeyCodec {
public:
    using Key = KeyOf<Score>;

    explicit KeyCodec(bool descending) : flip_(descending ? ~Key{0} : Key{0}) {}

    Key encode(Score score) const {
        Key bits;
        std::memcpy(&bits, &score, sizeof bits);
        if constexpr (std::is_floating_point_v<Score>) {
            // Sign and magnitude to an offset, which also gives -0.0 and 0.0 one key.
            const Key negative = Key{0} - (bits >> (8 * sizeof(Key) - 1));
            bits = sign_bit + (((bits & ~sign_bit) ^ negative) - negative);
        } else if constexpr (std::is_signed_v<Score>) {
            bits ^= sign_bit;
        }
        return bits ^ flip_;
    }

    Score decode(Key key) const {
        Key bits = key ^ flip_;
        if constexpr (std::is_floating_point_v<Score>) {
            bits = bits >= sign_bit ? bits - sign_bit : (sign_bit - bits) | sign_bit;
        } else if constexpr (std::is_signed_v<Score>) {
            bits ^= sign_bit;
        }
        Score score;
        std::memcpy(&score, &bits, sizeof score);
        return score;
    }

private:
    static constexpr Key sign_bit = Key{1} << (8 * sizeof(Key) - 1);
    Key flip_;
};

// A column of scores of any type, read as keys a block at a time. Code that takes one is compiled once for
// each width of key, and not for each type of score.
template <class Key>
class KeyReader {
public:
    template <class Score>
    KeyReader(const Score* scores, std::size_t size, bool descending)
        : scores_(scores), size_(size), descending_(descending), encode_(encode<Score>) {}

    std::size_t size() const { return size_; }

    // Starts to load the row that is a block after this one.
    void look_ahead(std::size_t row) const { prefetch(scores_, (row + block_size) * sizeof(Key)); }

    void read(std::size_t first, std::size_t count, Key* keys) const {
        encode_(scores_, first, count, descending_, keys);
    }

private:
    template <class Score>
    static void encode(const void* scores, std::size_t first, std::size_t count, bool descending, Key* keys) {
        transform(static_cast<const Score*>(scores) + first, count, keys,
                  [codec = KeyCodec<Score>(descending)](Score score) { return codec.encode(score); });
    }

    const void* scores_;
    std::size_t size_;
    bool descending_;
    void (*encode_)(const void*, std::size_t, std::size_t, bool, Key*);
};

// Cuts the keys from `low` to `high` into at most `limit` equal bins; other keys join the end bins.
template <class Key>
class Bins {
public:
    Bins(Key low, Key high, std::size_t limit) : low_(low), span_(high - low) {
        while (shift_ + 1 < 8 * sizeof(Key) && (span_ >> shift_) >= limit) ++shift_;
    }

    std::size_t size() const { return static_cast<std::size_t>(span_ >> shift_) + 1; }

    std::size_t operator()(Key key) const {
        const Key offset = (key - low_) & (Key{0} - (key > low_));
        return static_cast<std::size_t>((offset < span_ ? offset : span_) >> shift_);
    }

private:
    Key low_, span_;
    unsigned shift_ = 0;
};

}  // namespace aurocs
