# What is fetched when it is not installed: the archive's path on GitHub, and its SHA-256.
set(pin_boost_assert boostorg/assert/archive/boost-1.91.0.tar.gz
    9145fba14048a46c0f65e5b28e68176d568148957ebf9bdf9e82bcc5d5a703a9)
set(pin_boost_config boostorg/config/archive/boost-1.91.0.tar.gz
    e69618fa862927db69b4dd8e6b070c647a799b892fd0ee141d28db0dab025531)
set(pin_boost_container boostorg/container/archive/boost-1.91.0.tar.gz
    fe5b36cf05b4e719c1b11eddd0d2f9eb06a0e86ae6b3cea4a818991fc7b28faf)
set(pin_boost_intrusive boostorg/intrusive/archive/boost-1.91.0.tar.gz
    9709c94d0cb96d26c9cb325b842f300c1c067579907d34604d716f86556ae794)
set(pin_boost_move boostorg/move/archive/boost-1.91.0.tar.gz
    9c0c45d240bcdebc0305e19c376746be082614401769366fa99de6968e2522ac)
set(pin_cli11 CLIUtils/CLI11/archive/v2.7.2.tar.gz
    46eef3101da70852ec7af026e09d485ccee81813331c8c6052d39344443b83da)
set(pin_fmt fmtlib/fmt/archive/12.2.0.tar.gz
    8b852bb5aa6e7d8564f9e81394055395dd1d1936d38dfd3a17792a02bebd7af0)
set(pin_nlohmann_json nlohmann/json/releases/download/v3.12.0/json.tar.xz
    42f6e95cad6ec532fd372391373363b62a14af6d771056dbfc86160e6dfff7aa)
set(pin_spirv-headers KhronosGroup/SPIRV-Headers/archive/refs/tags/vulkan-sdk-1.4.350.0.tar.gz
    9905d9341f20388adb852c77dd982f2c4d539fd68e6c1f1bcebf034715f2d1d5)

# The grammar's own revision seldom moves, so one counts as current if it has this instruction of the pinned one.
set(newest_instruction OpFreezeKHR)
