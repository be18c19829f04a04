package io.catamount.common.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HexFormat;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Addresses are written in hexadecimal, since their notation is the caller's to parse. */
class CidrRangeTest {
    @ParameterizedTest
    @CsvSource({
        "ac100000/12, ac1fffff, true",
        "ac100000/12, ac200000, false",
        "ac100000/12, ac0fffff, false",
        "0a0102ff/8, 0a000000, true",
        "c0000207, c0000207, true",
        "c0000207, c0000206, false",
        "00000000/0, ffffffff, true",
        "00000000/0, 00000000000000000000000000000001, false",
        "fc000000000000000000000000000000/7, fd000000000000000000000000000001, true",
        "fc000000000000000000000000000000/7, fd000001, false"
    })
    void containsTheAddressesOfItsFamilyThatShareItsPrefix(String range, String address, boolean expected) {
        assertThat(CidrRange.parse(range, CidrRangeTest::bytes).contains(bytes(address)))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"0a000000/33", "0a000000/", "0a000000/-1", "0a000000/8/8", "name", "name/0"})
    void isNullForAWrongAddressOrPrefix(String range) {
        assertThat(CidrRange.parse(range, CidrRangeTest::bytes)).isNull();
    }

    private static byte[] bytes(String hex) {
        return hex.matches("\\p{XDigit}+") ? HexFormat.of().parseHex(hex) : null;
    }
}
