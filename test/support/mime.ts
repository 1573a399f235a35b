import PostalMime from "postal-mime";

/** The parts of a MIME document, as an independent parser reads them. */
export async function readParts(document: string): Promise<{ type: string; body: string }[]> {
  const { attachments } = await PostalMime.parse(document);
  return attachments.map(({ mimeType, content }) => ({
    type: mimeType,
    body: Buffer.from(content as ArrayBuffer).toString(),
  }));
}
