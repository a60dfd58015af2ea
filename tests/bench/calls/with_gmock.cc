// gMock's NiceMock, with no expectations. Usage: with_gmock COUNT
extern "C" {
#include "adder.h"
}

#include <cstdlib>
#include <gmock/gmock.h>

struct MockAdder : Adder {
    MOCK_METHOD(int, Add, (int left, int right));
};

int main(int argc, char **argv) {
    testing::InitGoogleMock(&argc, argv);
    testing::NiceMock<MockAdder> mock;
    mock.add = [](Adder *self, int left, int right) { return static_cast<MockAdder *>(self)->Add(left, right); };
    return argc != 2 || call_often(&mock, std::strtol(argv[1], nullptr, 10));
}
