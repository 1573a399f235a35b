import { tagInstance } from "../core/read-props";

/**
 * Where a `FileContents` gets its bytes.
 *
 * @internal
 */
export interface ContentsSource {
  readonly from: "text" | "base64" | "localFile" | "url";
  readonly value: string;
  readonly compression?: string;
}

/** The bytes of a file. The construct that takes them checks and encodes them. */
export class FileContents {
  /** Text, as UTF-8. It may hold tokens, and a raw `${…}` in it is text. */
  public static text(text: string): FileContents {
    return new FileContents({ from: "text", value: text });
  }

  /** Any bytes, given in base64. It may be a token, which is how binary content comes from Terraform. */
  public static base64(base64: string): FileContents {
    return new FileContents({ from: "base64", value: base64 });
  }

  /** A file on this machine, read at synth. A relative path starts at the working directory. */
  public static localFile(path: string): FileContents {
    return new FileContents({ from: "localFile", value: path });
  }

  /**
   * A URL that goes into Ignition as it is. A file takes only a `data:` URL, and a LUKS key any that Ignition fetches.
   *
   * Use it to keep the encoding that nodes already have, as another encoding of the same bytes reboots them.
   *
   * @param compression `"gzip"` or `""`. Without it, the field stays unset.
   */
  public static url(url: string, compression?: string): FileContents {
    return new FileContents({ from: "url", value: url, compression });
  }

  /** @internal */
  public readonly _source: ContentsSource;

  private constructor(source: ContentsSource) {
    this._source = source;
    tagInstance(this, "FileContents");
  }
}
