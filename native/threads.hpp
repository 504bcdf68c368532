// Threads live for one call only, so a forked child inherits no pool and no lock.
#pragma once

#include <cstddef>
#include <future>
#include <vector>

namespace aurocs {

// Calls work(part, begin, end) for each of `parts` even shares of `size` rows.
template <class Work>
void for_each_part(std::size_t size, std::size_t parts, const Work& work) {
    const auto edge = [=](std::size_t part) { return part == parts ? size : size / parts * part; };
    std::vector<std::future<void>> others;
    for (std::size_t part = 1; part < parts; ++part) {
        others.push_back(std::async(std::launch::async, work, part, edge(part), edge(part + 1)));
    }
    work(std::size_t{0}, std::size_t{0}, edge(1));
    for (auto& other : others) other.get();
}

}  // namespace aurocs
