package io.catamount.catctl.catimport;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;

/** The characters of an XML document as people and servers really write it: gzipped or not, with a mark of its encoding or none. */
final class XmlText extends Reader {
    private static final long MAX_CHARS = 1 << 30;

    /** The parser holds a whole tag or comment in memory. */
    private static final int MAX_CHARS_OF_A_TAG = 1 << 20;

    private static final int HEAD_BYTES = 256;
    private static final Pattern ENCODING = Pattern.compile("^\\s*<\\?xml[^>]*encoding\\s*=\\s*[\"']([\\w.-]+)");

    private final Reader decoded;
    private long chars;
    private long charsAtEvent;
    private boolean begun;

    XmlText(InputStream source) throws IOException {
        InputStream bytes = new BufferedInputStream(source);
        if (head(bytes).startsWith("\037\213")) {
            bytes = new BufferedInputStream(new GZIPInputStream(bytes));
        }
        decoded = new InputStreamReader(bytes, charsetOf(head(bytes)).newDecoder());
    }

    private static String head(InputStream bytes) throws IOException {
        bytes.mark(HEAD_BYTES);
        byte[] head = bytes.readNBytes(HEAD_BYTES);
        bytes.reset();
        return new String(head, ISO_8859_1);
    }

    private static Charset charsetOf(String head) {
        if (head.startsWith("\377\376") || head.startsWith("\376\377")) {
            return UTF_16;
        }
        Matcher declared = ENCODING.matcher(head);
        try {
            return declared.find() ? Charset.forName(declared.group(1)) : UTF_8;
        } catch (IllegalArgumentException e) {
            throw new ImportException("its encoding " + declared.group(1) + " is not known", e);
        }
    }

    /** Tells that the parser has let go of what it has read. */
    void passedEvent() {
        charsAtEvent = chars;
    }

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
        int count = decoded.read(buffer, offset, length);
        chars += Math.max(0, count);
        if (chars > MAX_CHARS || chars - charsAtEvent > MAX_CHARS_OF_A_TAG) {
            throw new ImportException("it is over 1 GB, or has a tag of over 1 MB");
        }
        if (count <= 0) {
            return count;
        }
        int kept = 0;
        for (int i = offset; i < offset + count; i++) {
            char next = buffer[i];
            // XML allows nothing before its declaration, where an editor or a copy often leaves something.
            begun |= next != '\uFEFF' && !Character.isWhitespace(next);
            if (begun) {
                buffer[offset + kept++] = isAllowed(next) ? next : '\uFFFD';
            }
        }
        return kept > 0 ? kept : skipMore(buffer, offset, length);
    }

    private int skipMore(char[] buffer, int offset, int length) throws IOException {
        if (chars > HEAD_BYTES * HEAD_BYTES) {
            throw new ImportException("it is not XML");
        }
        return read(buffer, offset, length);
    }

    /** CAT writes the control characters of a name as they are. */
    private static boolean isAllowed(char next) {
        return (next >= ' ' && next < '\uFFFE') || next == '\t' || next == '\n' || next == '\r';
    }

    @Override
    public void close() throws IOException {
        decoded.close();
    }
}
