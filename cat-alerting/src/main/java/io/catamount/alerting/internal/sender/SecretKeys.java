package io.catamount.alerting.internal.sender;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Encrypts secrets for the store, by AES-256-GCM under the first key, and decrypts by any. A value is bound to its place, so that it
 * cannot be moved to another sender's setting. Safe for any thread.
 */
public final class SecretKeys {
    private static final String SEALED = "sealed:1:";
    private static final int NONCE_BYTES = 12;
    private static final int TAG_BITS = 128;
    private static final SecureRandom RANDOM = new SecureRandom();

    private final List<String> keys;

    public SecretKeys(List<String> keys) {
        this.keys = List.copyOf(keys);
    }

    Map<String, String> seal(Map<String, String> values, String owner) {
        Map<String, String> sealed = new TreeMap<>(values);
        sealed.replaceAll((name, value) -> {
            byte[] nonce = new byte[NONCE_BYTES];
            RANDOM.nextBytes(nonce);
            byte[] text = run(Cipher.ENCRYPT_MODE, keys.get(0), nonce, owner + "/" + name, value.getBytes(UTF_8))
                    .orElseThrow();
            return SEALED
                    + Base64.getEncoder()
                            .encodeToString(ByteBuffer.allocate(nonce.length + text.length)
                                    .put(nonce)
                                    .put(text)
                                    .array());
        });
        return sealed;
    }

    /** What 0.1.0 stored is plain. Throws an IllegalArgumentException if no key fits. */
    Map<String, String> open(Map<String, String> values, String owner) {
        Map<String, String> opened = new TreeMap<>(values);
        opened.replaceAll(
                (name, value) -> !value.startsWith(SEALED)
                        ? value
                        : keys.stream()
                                .flatMap(key -> open(key, owner + "/" + name, value).stream())
                                .findFirst()
                                .orElseThrow(
                                        () -> new IllegalArgumentException(
                                                "Its secrets are encrypted under a key that this server lacks. Add that key to secret-key, or enter them again.")));
        return opened;
    }

    boolean areUnderTheFirstKey(Map<String, String> values, String owner) {
        return values.entrySet().stream()
                .allMatch(one -> one.getValue().startsWith(SEALED)
                        && open(keys.get(0), owner + "/" + one.getKey(), one.getValue())
                                .isPresent());
    }

    private static Optional<String> open(String key, String place, String sealed) {
        byte[] bytes = Base64.getDecoder().decode(sealed.substring(SEALED.length()));
        return run(
                        Cipher.DECRYPT_MODE,
                        key,
                        Arrays.copyOf(bytes, NONCE_BYTES),
                        place,
                        Arrays.copyOfRange(bytes, NONCE_BYTES, bytes.length))
                .map(text -> new String(text, UTF_8));
    }

    /** Empty for the wrong key. */
    private static Optional<byte[]> run(int mode, String key, byte[] nonce, String place, byte[] input) {
        try {
            Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
            cipher.init(
                    mode,
                    new SecretKeySpec(
                            MessageDigest.getInstance("SHA-256").digest(("catamount secrets " + key).getBytes(UTF_8)),
                            "AES"),
                    new GCMParameterSpec(TAG_BITS, nonce));
            cipher.updateAAD(place.getBytes(UTF_8));
            return Optional.of(cipher.doFinal(input));
        } catch (AEADBadTagException e) {
            return Optional.empty();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JVM has AES-GCM", e);
        }
    }
}
