package io.catamount.catctl.catimport;

/** Where an import tells what it does. The text quotes CAT's names as they are. */
public interface ImportOutput {
    void line(String text);

    /** How far it has come. It is called far more often than anybody can read. */
    void progress(String text);
}
