declare module "gltf-validator" {
  interface Issue {
    code: string;
    pointer?: string;
    /** 0 for an error. */
    severity: number;
  }
  export function validateBytes(file: Uint8Array): Promise<{ issues: { messages: Issue[] } }>;
}
