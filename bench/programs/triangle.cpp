#include <algorithm>
#include <iostream>
#include <string>
#include <vector>

int main(int count, char** words) {
    std::vector<long> sides;
    for (int index = 1; index < count; ++index) sides.push_back(std::stol(words[index]));
    if (sides.size() != 3) return 2;
    std::sort(sides.begin(), sides.end());
    std::cout << (sides[0] + sides[1] > sides[2] ? "triangle" : "no triangle") << '\n';
}
