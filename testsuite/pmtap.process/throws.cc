// SPDX-License-Identifier: GPL-2.0-only
// Of 20 calls, every second one throws through two probed functions. Prints what was caught and destroyed.
#include <cstdio>
#include <stdexcept>

namespace shop {

int destroyed;

struct Guard {
    ~Guard() { destroyed++; }
};

struct Till {
    int check(int amount);
    int pay(int amount);
};

__attribute__((noipa)) int Till::check(int amount)
{
    if (amount % 2)
        throw std::runtime_error("odd");
    return amount;
}

__attribute__((noipa)) int Till::pay(int amount)
{
    Guard guard;
    return check(amount) + 1;
}

} // namespace shop

int main()
{
    shop::Till till;
    int caught = 0;
    for (int amount = 0; amount < 20; amount++) {
        try {
            till.pay(amount);
        } catch (const std::exception &) {
            caught++;
        }
    }
    std::printf("caught %d, destroyed %d\n", caught, shop::destroyed);
}
